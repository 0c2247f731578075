// Each image type has its own coordinates and queries.

kernel void k(read_only image1d_t line, read_only image1d_buffer_t view, read_only image3d_t volume, sampler_t sampler) {
    read_imagef(line, (int2)(0)); // error: `read_imagef` cannot take (read_only image1d_t, int2)
    read_imagef(view, sampler, 0); // error: `read_imagef` cannot take
    get_image_height(line); // error: `get_image_height` cannot take
    get_image_array_size(volume); // error: `get_image_array_size` cannot take
    get_image_width(1); // error: `get_image_width` cannot take (int)
    write_imagef(volume, (int4)(0), 0.0f); // error: a `write_only` image
}
