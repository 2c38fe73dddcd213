constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void base64(global const uchar *in, global char *out) {
    size_t i = get_global_id(0);
    uint bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int j = 0; j < 4; j++) out[4 * i + j] = alphabet[(bits >> (18 - 6 * j)) & 63];
}

kernel void find(global const char *text, int n, constant char *pattern, int length, global uchar *found) {
    int at = get_global_id(0), matched = 0;
    while (matched < length && at + matched < n && text[at + matched] == pattern[matched]) matched++;
    found[at] = matched == length;
}

kernel void sobel(global const uchar *in, global uchar *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    global const uchar *p = in + y * width + x;
    int across = p[1 - width] + 2 * p[1] + p[1 + width] - p[-1 - width] - 2 * p[-1] - p[-1 + width];
    int down = p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] - 2 * p[-width] - p[-width + 1];
    out[y * width + x] = convert_uchar_sat((abs(across) + abs(down)) / 4);
}
