// Diffuse spheres, with structs passed to helpers and returned from them.

typedef struct { float3 origin, direction; } Ray;
typedef struct { float distance; int sphere; } Hit;

Hit trace(Ray ray, constant float4 *spheres, int count) {
    Hit hit = {.distance = MAXFLOAT, .sphere = -1};
    for (int s = 0; s < count; s++) {
        float3 to_centre = spheres[s].xyz - ray.origin;
        float along = dot(to_centre, ray.direction);
        float inside = spheres[s].w * spheres[s].w - dot(to_centre, to_centre) + along * along;
        if (inside <= 0.0f)
            continue;
        float t = along - sqrt(inside);
        if (t < hit.distance)
            hit = (Hit){t, s};
    }
    return hit;
}

kernel void render(constant float4 *spheres, int count, float4 light, global float *shade, global char *object) {
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), h = get_global_size(1);
    Ray ray = {(float3)(0.0f), normalize((float3)(x - 0.5f * w, y - 0.5f * h, (float)w))};
    Hit hit = trace(ray, spheres, count);
    object[y * w + x] = hit.sphere;
    shade[y * w + x] = 0.0f;
    if (hit.sphere >= 0) {
        float3 normal = normalize(ray.origin + hit.distance * ray.direction - spheres[hit.sphere].xyz);
        shade[y * w + x] = fmax(dot(normal, light.xyz), 0.1f);
    }
}

// case:
// buffer: float4 spheres[] = 0.1, 0, 4, 1,   1.2, 0.5, 5, 0.9,   -0.8, -0.4, 3, 0.4
// buffer: float shade[47 * 31]
// buffer: char object[47 * 31]
// run: render[47, 31](spheres, 3, float4(0.6, 0, -0.8, 0), shade, object)
// tolerance: shade 2e-4: at a sphere's rim, the root of a difference of terms near 25 magnifies their last bits
