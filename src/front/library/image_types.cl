// The functions of each image type, in terms of image.cl. An array's layers are its last axis.

int3 __extent(image1d_t image) { return (int3)(__image_width(image), 1, 1); }
int3 __extent(image1d_buffer_t image) { return (int3)(__image_width(image), 1, 1); }
int3 __extent(image1d_array_t image) { return (int3)(__image_width(image), __image_height(image), 1); }
int3 __extent(image2d_t image) { return (int3)(__image_width(image), __image_height(image), 1); }
int3 __extent(image2d_array_t image) { return (int3)(get_image_dim(image), __image_depth(image)); }
int3 __extent(image3d_t image) { return get_image_dim(image).xyz; }

// How many axes a sampler's address mode and filter apply to.
int __sampled_axes(image1d_t image) { return 1; }
int __sampled_axes(image1d_buffer_t image) { return 1; }
int __sampled_axes(image1d_array_t image) { return 1; }
int __sampled_axes(image2d_t image) { return 2; }
int __sampled_axes(image2d_array_t image) { return 2; }
int __sampled_axes(image3d_t image) { return 3; }

int3 __on_three_axes(int at) { return (int3)(at, 0, 0); }
int3 __on_three_axes(int2 at) { return (int3)(at, 0); }
int3 __on_three_axes(int4 at) { return at.xyz; }
float3 __on_three_axes(float at) { return (float3)(at, 0.0f, 0.0f); }
float3 __on_three_axes(float2 at) { return (float3)(at, 0.0f); }
float3 __on_three_axes(float4 at) { return at.xyz; }

int get_image_width(I image) { return __image_width(image); }

int get_image_height(image2d_t image) { return __image_height(image); }
int get_image_height(image2d_array_t image) { return __image_height(image); }
int get_image_height(image3d_t image) { return __image_height(image); }

int get_image_depth(image3d_t image) { return __image_depth(image); }

size_t get_image_array_size(image1d_array_t image) { return __image_height(image); }
size_t get_image_array_size(image2d_array_t image) { return __image_depth(image); }

int2 get_image_dim(image2d_t image) { return (int2)(__image_width(image), __image_height(image)); }
int2 get_image_dim(image2d_array_t image) { return (int2)(__image_width(image), __image_height(image)); }
int4 get_image_dim(image3d_t image) {
    return (int4)(__image_width(image), __image_height(image), __image_depth(image), 0);
}

uint4 __read_unsigned(I image, sampler_t sampler, int3 at) {
    return __fetch(image, sampler, __pixel(image, sampler, at), 1u);
}

uint4 __read_unsigned(I image, sampler_t sampler, float3 at) {
    return __fetch(image, sampler, __pixel(image, sampler, at), 1u);
}

#define READS_WITH_SAMPLER(IMAGE, COORDINATE) \
    float4 read_imagef(IMAGE image, sampler_t sampler, COORDINATE at) { \
        return __sample(image, sampler, __on_three_axes(at)); \
    } \
    uint4 read_imageui(IMAGE image, sampler_t sampler, COORDINATE at) { \
        return __read_unsigned(image, sampler, __on_three_axes(at)); \
    } \
    int4 read_imagei(IMAGE image, sampler_t sampler, COORDINATE at) { \
        return __extend_sign(image, read_imageui(image, sampler, at)); \
    } \
    half4 read_imageh(IMAGE image, sampler_t sampler, COORDINATE at) { \
        return convert_half4(read_imagef(image, sampler, at)); \
    }

READS_WITH_SAMPLER(image1d_t, int)
READS_WITH_SAMPLER(image1d_t, float)
READS_WITH_SAMPLER(image1d_array_t, int2)
READS_WITH_SAMPLER(image1d_array_t, float2)
READS_WITH_SAMPLER(image2d_t, int2)
READS_WITH_SAMPLER(image2d_t, float2)
READS_WITH_SAMPLER(image2d_array_t, int4)
READS_WITH_SAMPLER(image2d_array_t, float4)
READS_WITH_SAMPLER(image3d_t, int4)
READS_WITH_SAMPLER(image3d_t, float4)

#define READS_AND_WRITES(IMAGE, COORDINATE) \
    float4 read_imagef(IMAGE image, COORDINATE at) { return __sample(image, CLK_FILTER_NEAREST, __on_three_axes(at)); } \
    uint4 read_imageui(IMAGE image, COORDINATE at) { \
        return __read_unsigned(image, CLK_FILTER_NEAREST, __on_three_axes(at)); \
    } \
    int4 read_imagei(IMAGE image, COORDINATE at) { return __extend_sign(image, read_imageui(image, at)); } \
    half4 read_imageh(IMAGE image, COORDINATE at) { return convert_half4(read_imagef(image, at)); } \
    void write_imagef(IMAGE image, COORDINATE at, float4 colour) { \
        __store_pixel(image, __on_three_axes(at), __encode_float(image, colour)); \
    } \
    void write_imageui(IMAGE image, COORDINATE at, uint4 colour) { \
        __store_pixel(image, __on_three_axes(at), __encode_unsigned(image, colour)); \
    } \
    void write_imagei(IMAGE image, COORDINATE at, int4 colour) { \
        __store_pixel(image, __on_three_axes(at), __encode_signed(image, colour)); \
    } \
    void write_imageh(IMAGE image, COORDINATE at, half4 colour) { write_imagef(image, at, convert_float4(colour)); }

READS_AND_WRITES(image1d_t, int)
READS_AND_WRITES(image1d_buffer_t, int)
READS_AND_WRITES(image1d_array_t, int2)
READS_AND_WRITES(image2d_t, int2)
READS_AND_WRITES(image2d_array_t, int4)
READS_AND_WRITES(image3d_t, int4)
