// One generation of Conway's Life on a torus. A cell lives if it is white, and leaves a trail that fades.

kernel void life(global const uchar4 *before, global uchar4 *after) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    int living = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            living += before[(y + down + height) % height * width + (x + across + width) % width].x == 255;
    uchar4 cell = before[y * width + x];
    bool lives = living == 3 || (living == 4 && cell.x == 255);
    after[y * width + x] = lives ? (uchar4)(255) : max(sub_sat(cell, (uchar4)(160, 12, 3, 2)), (uchar4)(0, 0, 0, 160));
}
