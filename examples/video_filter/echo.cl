// Sharpens a frame, and blends it with the frames before, so that whatever moves leaves a trail.

kernel void echo(global const uchar4 *frame, global uchar4 *shown) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1), i = y * width + x;
    int4 sharp = convert_int4(frame[i]);
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        sharp = 5 * sharp - convert_int4(frame[i - 1]) - convert_int4(frame[i + 1])
                - convert_int4(frame[i - width]) - convert_int4(frame[i + width]);
    uchar4 blended = rhadd(convert_uchar4_sat(sharp), shown[i]);
    shown[i] = (uchar4)(blended.xyz, 255);
}
