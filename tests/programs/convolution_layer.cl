// A quantised convolution layer with padding, a stride and ReLU. The third dimension is the output channel.

kernel void convolve(global const char *input, global const char *weights, global const int *bias, global char *output,
                     int channels, int width, int height, int stride, int shift) {
    const int ox = get_global_id(0), oy = get_global_id(1), oc = get_global_id(2);
    int total = bias[oc];
    global const char *w = weights + oc * channels * 9;
    for (int c = 0; c < channels; ++c) {
        for (int ky = 0; ky < 3; ++ky) {
            for (int kx = 0; kx < 3; ++kx, ++w) {
                int x = ox * stride + kx - 1, y = oy * stride + ky - 1;
                if ((uint)x >= (uint)width || (uint)y >= (uint)height)
                    continue;
                total += *w * input[(c * height + y) * width + x];
            }
        }
    }
    output[(oc * get_global_size(1) + oy) * get_global_size(0) + ox] = convert_char_sat(max(total, 0) >> shift);
}

// case: w=19 h=11 stride=1 | w=20 h=12 stride=2
// bench: w=256 h=256 stride=1
// buffer: char input[3 * w * h] = random
// buffer: char weights[5 * 3 * 9] = random
// buffer: int bias[5] = uniform(-1000, 1000)
// buffer: char output[5 * (w / stride) * (h / stride)]
// run: convolve[w / stride, h / stride, 5](input, weights, bias, output, 3, w, h, stride, 9)
