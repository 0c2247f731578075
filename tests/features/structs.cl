// Structs of seven words, which straddle texels, updated in place.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float x, y, speed_x, speed_y, mass;
    int age;
    ushort bounces;
    uchar colour;
} Ball;

kernel void move(global Ball *balls, float step) {
    Ball ball = balls[get_global_id(0)];
    ball.x += ball.speed_x * step;
    ball.y += ball.speed_y * step;
    if (ball.y < 0.0f) {
        ball.speed_y = fabs(ball.speed_y);
        ball.bounces++;
    }
    ball.age++;
    balls[get_global_id(0)] = ball;
}

// case: n=131
// bench: n=1024 | n=262144 | n=262143
// buffer: {float[5], int, ushort, uchar} balls[n] = 1.5, 0.3, 2, -7, 1, 0, 0, 9,   3, 4, -5, 1, 2, 30, 2, 200
// run: move[n](balls, 0.125)
