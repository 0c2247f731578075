// Images of one and three dimensions, and arrays. tests/suite/builtins/images.rs has every sampler on each.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// case:
// image: image1d_t CL_R CL_FLOAT line[2]
// image: image1d_buffer_t CL_R CL_FLOAT view[3]
// image: image1d_array_t CL_R CL_FLOAT lines[4, 5]
// image: image2d_array_t CL_R CL_FLOAT planes[6, 7, 8]
// image: image3d_t CL_R CL_FLOAT volume[9, 10, 11]
// buffer: int16 out[1]
// run: describe[1](line, view, lines, planes, volume, out)
// expect: out = 2, 3, 4, 5, 6, 7, 8, 7, 9, 10, 11, 0, 9, 10, 11, 1
kernel void describe(read_only image1d_t line, read_only image1d_buffer_t view, read_only image1d_array_t lines,
                     read_only image2d_array_t planes, read_only image3d_t volume, global int16 *out) {
    out[get_global_id(0)] = (int16)(
        get_image_width(line), get_image_width(view), get_image_width(lines), (int)get_image_array_size(lines),
        get_image_dim(planes), (int)get_image_array_size(planes), get_image_height(planes), get_image_dim(volume),
        get_image_width(volume), get_image_height(volume), get_image_depth(volume),
        get_image_channel_order(lines) == CLK_R && get_image_channel_data_type(volume) == CLK_FLOAT);
}

// case: n=1 | n=997
// image: image1d_t CL_RGBA CL_SIGNED_INT16 in[n] = random
// image: image1d_t CL_RGBA CL_SIGNED_INT8 out[n]
// run: line[n](in, out)
kernel void line(read_only image1d_t in, write_only image1d_t out) {
    int x = get_global_id(0);
    write_imagei(out, x, (read_imagei(in, edge, x + 1) - read_imagei(in, x) + read_imagei(in, edge, x - 0.5f)) / 512);
}

// PoCL 3.1 cannot link these functions.
// case: n=2 | n=20010
// image: image1d_buffer_t CL_RGBA CL_FLOAT in[n] = 1, 2, 3, 4, 5, 6, 7, 8.5
// image: image1d_buffer_t CL_RGBA CL_FLOAT out[n]
// run: view[n](in, out)
// expect: out = 8.5, 7, 6, 5, 4, 3, 2, 1
kernel void view(read_only image1d_buffer_t in, write_only image1d_buffer_t out) {
    int x = get_global_id(0);
    write_imagef(out, x, read_imagef(in, get_image_width(in) - 1 - x).wzyx);
}

// case: w=1 layers=1 | w=37 layers=5
// image: image1d_array_t CL_RGBA CL_UNSIGNED_INT32 in[w, layers] = random
// image: image1d_array_t CL_RGBA CL_UNSIGNED_INT32 out[w, layers]
// run: lines[w, layers](in, out)
kernel void lines(read_only image1d_array_t in, write_only image1d_array_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, edge, at + (int2)(-2, 1)) ^ read_imageui(in, at));
}

// case: w=1 h=1 layers=1 | w=13 h=7 layers=3
// image: image2d_array_t CL_RGBA CL_UNORM_INT8 in[w, h, layers] = random
// image: image2d_array_t CL_RGBA CL_UNORM_INT8 out[w, h, layers]
// run: planes[w, h, layers](in, out)
kernel void planes(read_only image2d_array_t in, write_only image2d_array_t out) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(out, at, fmax(read_imagef(in, edge, at + (int4)(1, -1, 1, 0)), read_imagef(in, at)));
}

// case: w=1 h=1 d=2 | w=13 h=7 d=5
// image: image3d_t CL_RGBA CL_UNSIGNED_INT16 in[w, h, d] = random
// image: image3d_t CL_RGBA CL_UNSIGNED_INT16 out[w, h, d]
// run: volume[w, h, d](in, out)
kernel void volume(read_only image3d_t in, write_only image3d_t out) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imageui(out, at, abs_diff(read_imageui(in, edge, at + (int4)(1, 2, -1, 0)), read_imageui(in, at)));
}

// Writes outside the image are dropped.
// case:
// image: image3d_t CL_R CL_UNSIGNED_INT8 out[2, 1, 2]
// run: outside[3, 2, 3](out)
// expect: out = 0, 1, 100, 101
kernel void outside(write_only image3d_t out) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imageui(out, at, at.x + 10 * at.y + 100 * at.z);
}

// case:
// image: image1d_array_t CL_R CL_UNSIGNED_INT8 out[2, 2]
// run: outside[2, 2](out)
// fails: needs an `image3d_t`, not an `image1d_array_t`
