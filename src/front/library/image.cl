// Images. An image is a buffer of tightly packed pixels. Its format and the sampler are constants when a launch is
// translated, so only one path through each of these functions reaches the shader. Every image has three axes here:
// image_types.cl gives each type its extent, and the functions that programs call.

int get_image_channel_order(I image) { return __image_order(image); }

int get_image_channel_data_type(I image) { return __image_type(image); }

// Formats.

int __channel_count(I image) {
    int order = __image_order(image);
    if (order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB)
        return 4;
    return order == CLK_RG || order == CLK_RA ? 2 : 1;
}

int __channel_bytes(I image) {
    int type = __image_type(image);
    if (type == CLK_UNORM_INT8 || type == CLK_SNORM_INT8 || type == CLK_UNSIGNED_INT8 || type == CLK_SIGNED_INT8)
        return 1;
    return type == CLK_FLOAT || type == CLK_UNSIGNED_INT32 || type == CLK_SIGNED_INT32 ? 4 : 2;
}

// The largest value of a channel, taken as unsigned.
uint __channel_limit(I image) {
    return __channel_bytes(image) == 1 ? UCHAR_MAX : __channel_bytes(image) == 2 ? USHRT_MAX : UINT_MAX;
}

bool __is_snorm(I image) {
    return __image_type(image) == CLK_SNORM_INT8 || __image_type(image) == CLK_SNORM_INT16;
}

// The stored value that stands for 1.0 in a normalised format.
float __channel_unit(I image) {
    return (float)(__is_snorm(image) ? __channel_limit(image) / 2 : __channel_limit(image));
}

// Stored channels as RGBA. `one` is the encoding of an opaque alpha.
uint4 __to_rgba(I image, uint4 stored, uint one) {
    int order = __image_order(image);
    if (order == CLK_R || order == CLK_RG)
        return (uint4)(stored.xy, 0, one);
    if (order == CLK_RA)
        return (uint4)(stored.x, 0, 0, stored.y);
    if (order == CLK_A)
        return (uint4)(0, 0, 0, stored.x);
    if (order == CLK_LUMINANCE)
        return (uint4)(stored.xxx, one);
    if (order == CLK_INTENSITY)
        return stored.xxxx;
    return order == CLK_BGRA ? stored.zyxw : order == CLK_ARGB ? stored.yzwx : stored;
}

uint4 __from_rgba(I image, uint4 colour) {
    int order = __image_order(image);
    if (order == CLK_RA)
        return colour.xwyz;
    return order == CLK_BGRA ? colour.zyxw : order == CLK_ARGB || order == CLK_A ? colour.wxyz : colour;
}

// Reading a pixel.

// The channels of pixel `index` as they are stored, with zeros for those that the format lacks.
uint4 __load_pixel(I image, int index) {
    global uchar *data = __image_data(image);
    int bytes = __channel_bytes(image), count = __channel_count(image);
    uint channels[4] = {0, 0, 0, 0};
    for (int i = 0; i < 4; i++) {
        int at = index * count + i;
        if (i < count)
            channels[i] = bytes == 1 ? data[at] : bytes == 2 ? ((global ushort *)data)[at] : ((global uint *)data)[at];
    }
    return (uint4)(channels[0], channels[1], channels[2], channels[3]);
}

int __address_mode(sampler_t sampler) { return sampler & 0xe; }

// The encoded RGBA at a position that may lie outside. The border colour is what a pixel of zeros gives.
uint4 __fetch(I image, sampler_t sampler, int3 at, uint one) {
    int3 size = __extent(image);
    int x = clamp(at.x, 0, size.x - 1), y = clamp(at.y, 0, size.y - 1), z = clamp(at.z, 0, size.z - 1);
    uint4 stored = __load_pixel(image, (z * size.y + y) * size.x + x);
    bool border = __address_mode(sampler) == CLK_ADDRESS_CLAMP && (x != at.x || y != at.y || z != at.z);
    return __to_rgba(image, border ? (uint4)(0) : stored, one);
}

int4 __extend_sign(I image, uint4 channels) {
    if (__channel_bytes(image) == 1)
        return convert_int4(convert_char4(channels));
    return __channel_bytes(image) == 2 ? convert_int4(convert_short4(channels)) : convert_int4(channels);
}

float4 __read_float(I image, sampler_t sampler, int3 at) {
    if (__image_type(image) == CLK_FLOAT)
        return as_float4(__fetch(image, sampler, at, as_uint(1.0f)));
    if (__image_type(image) == CLK_HALF_FLOAT)
        return convert_float4(as_half4(convert_ushort4(__fetch(image, sampler, at, 0x3c00u))));
    // For each of the four units, its product with its rounded reciprocal is exactly 1.
    float unit = __channel_unit(image);
    uint4 channels = __fetch(image, sampler, at, (uint)unit);
    if (__is_snorm(image))
        return max(convert_float4(__extend_sign(image, channels)) * (1.0f / unit), -1.0f);
    return convert_float4(channels) * (1.0f / unit);
}

// Sampling at float coordinates, by the formulas of OpenCL 1.2, section 8.2.

// A coordinate in pixels, folded into [0, size] by the repeating modes.
float __in_pixels(sampler_t sampler, float s, int size) {
    if (__address_mode(sampler) == CLK_ADDRESS_REPEAT)
        s -= __floor(s);
    if (__address_mode(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = __fabs(s - 2.0f * __nearest(0.5f * s));
    return (sampler & CLK_NORMALIZED_COORDS_TRUE) != 0 ? s * (float)size : s;
}

// The pixel that holds u, at most one step outside the image.
int __pixel_index(sampler_t sampler, float u, int size) {
    int i = (int)clamp(__floor(u), -1.0f, (float)size);
    if (__address_mode(sampler) == CLK_ADDRESS_REPEAT)
        return i < 0 ? size - 1 : i == size ? 0 : i;
    return i;
}

// The pixel on one axis that is nearest to s. The axes that are not sampled are an array's layers, or have one pixel.
int __nearest_on(I image, sampler_t sampler, int axis, float s) {
    int size = __extent(image)[axis];
    if (axis >= __sampled_axes(image))
        return (int)clamp(rint(s), 0.0f, (float)(size - 1));
    return __pixel_index(sampler, __in_pixels(sampler, s, size), size);
}

int3 __pixel(I image, sampler_t sampler, float3 at) {
    return (int3)(__nearest_on(image, sampler, 0, at.x), __nearest_on(image, sampler, 1, at.y),
                  __nearest_on(image, sampler, 2, at.z));
}

int3 __pixel(I image, sampler_t sampler, int3 at) {
    int3 layer = clamp(at, 0, __extent(image) - 1);
    return (int3)(at.x, __sampled_axes(image) > 1 ? at.y : layer.y, __sampled_axes(image) > 2 ? at.z : layer.z);
}

// The two pixels around a coordinate, and the weight of the second.
int2 __neighbours(sampler_t sampler, float s, int size, float *weight) {
    float u = clamp(__in_pixels(sampler, s, size) - 0.5f, -1.0f, (float)size);
    float first = __floor(u);
    *weight = u - first;
    return (int2)(__pixel_index(sampler, first, size), __pixel_index(sampler, first + 1.0f, size));
}

// `row` has the row's position on the other two axes.
float4 __blend_row(I image, sampler_t sampler, int2 columns, int2 row, float weight) {
    return (1.0f - weight) * __read_float(image, sampler, (int3)(columns.x, row)) +
           weight * __read_float(image, sampler, (int3)(columns.y, row));
}

float4 __blend_slice(I image, sampler_t sampler, float2 at, int slice) {
    float across, down;
    int2 columns = __neighbours(sampler, at.x, __extent(image).x, &across);
    if (__sampled_axes(image) == 1)
        return __blend_row(image, sampler, columns, (int2)(__nearest_on(image, sampler, 1, at.y), slice), across);
    int2 rows = __neighbours(sampler, at.y, __extent(image).y, &down);
    return (1.0f - down) * __blend_row(image, sampler, columns, (int2)(rows.x, slice), across) +
           down * __blend_row(image, sampler, columns, (int2)(rows.y, slice), across);
}

float4 __sample(I image, sampler_t sampler, float3 at) {
    if ((sampler & CLK_FILTER_LINEAR) == 0)
        return __read_float(image, sampler, __pixel(image, sampler, at));
    if (__sampled_axes(image) < 3)
        return __blend_slice(image, sampler, at.xy, __nearest_on(image, sampler, 2, at.z));
    float deep;
    int2 slices = __neighbours(sampler, at.z, __extent(image).z, &deep);
    return (1.0f - deep) * __blend_slice(image, sampler, at.xy, slices.x) +
           deep * __blend_slice(image, sampler, at.xy, slices.y);
}

float4 __sample(I image, sampler_t sampler, int3 at) { return __read_float(image, sampler, __pixel(image, sampler, at)); }

// Writing.

// Stores encoded RGBA as one whole pixel, so that the checker sees a single owner for it.
void __store_pixel(I image, int3 at, uint4 colour) {
    int3 extent = __extent(image);
    if (at.x < 0 || at.x >= extent.x || at.y < 0 || at.y >= extent.y || at.z < 0 || at.z >= extent.z)
        return;
    uint4 words = __from_rgba(image, colour);
    if (__channel_bytes(image) == 1)
        words.x += words.y * 0x100 + words.z * 0x10000 + words.w * 0x1000000;
    if (__channel_bytes(image) == 2)
        words.xy = words.xz + words.yw * 0x10000u;

    global uchar *data = __image_data(image);
    int index = (at.z * extent.y + at.y) * extent.x + at.x, size = __channel_bytes(image) * __channel_count(image);
    if (size == 1)
        data[index] = words.x;
    if (size == 2)
        ((global ushort *)data)[index] = words.x;
    if (size == 4)
        ((global uint *)data)[index] = words.x;
    if (size == 8)
        ((global uint2 *)data)[index] = words.xy;
    if (size == 16)
        ((global uint4 *)data)[index] = words;
}

uint4 __encode_unsigned(I image, uint4 colour) { return min(colour, __channel_limit(image)); }

uint4 __encode_signed(I image, int4 colour) {
    int highest = __channel_limit(image) / 2;
    return convert_uint4(clamp(colour, -highest - 1, highest)) & __channel_limit(image);
}

uint4 __encode_float(I image, float4 colour) {
    if (__image_type(image) == CLK_FLOAT)
        return as_uint4(colour);
    if (__image_type(image) == CLK_HALF_FLOAT)
        return convert_uint4(as_ushort4(convert_half4(colour)));
    float unit = __channel_unit(image);
    if (__is_snorm(image))
        return __encode_signed(image, convert_int4(convert_short4_sat_rte(colour * unit)));
    return convert_uint4(rint(clamp(colour * unit, 0.0f, unit)));
}
