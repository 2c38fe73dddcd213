kernel void median5(global const uchar *in, global uchar *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), count = 0;
    int window[25];
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            window[count++] = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    for (int i = 1; i < 25; i++) {
        int value = window[i], j = i;
        for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
        window[j] = value;
    }
    out[y * width + x] = window[12];
}

// Words are 32 bytes apart, and the low two bits of a byte are its letter.
kernel void edit_distance(global const uchar *words, constant uchar *query, int length, global int *distances) {
    global const uchar *word = words + get_global_id(0) * 32;
    int row[33];
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 1; i <= length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + ((word[i - 1] & 3) != (query[j - 1] & 3));
            diagonal = row[j];
            row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[get_global_id(0)] = row[length];
}

// The eight largest of each column.
kernel void top8(global const uint *scores, int rows, global uint *out) {
    size_t column = get_global_id(0), columns = get_global_size(0);
    uint best[8] = {0};
    for (int row = 0; row < rows; row++) {
        uint score = scores[row * columns + column];
        if (score <= best[7]) continue;
        int at = 7;
        while (at > 0 && best[at - 1] < score) {
            best[at] = best[at - 1];
            at--;
        }
        best[at] = score;
    }
    for (int i = 0; i < 8; i++) out[i * columns + column] = best[i];
}

// Gaussian elimination with partial pivoting, a 6x6 system for each work-item.
kernel void solve6(global const float *systems, global float *solutions) {
    size_t id = get_global_id(0), count = get_global_size(0);
    float m[6][7];
    for (int r = 0; r < 6; r++)
        for (int c = 0; c < 7; c++) m[r][c] = systems[(r * 7 + c) * count + id] + (c == (r + id) % 6 ? 8.0f : 0.0f);
    for (int k = 0; k < 6; k++) {
        int pivot = k;
        for (int r = k + 1; r < 6; r++)
            if (fabs(m[r][k]) > fabs(m[pivot][k])) pivot = r;
        for (int c = k; c < 7; c++) {
            float held = m[k][c];
            m[k][c] = m[pivot][c];
            m[pivot][c] = held;
        }
        for (int r = k + 1; r < 6; r++) {
            float factor = m[r][k] / m[k][k];
            for (int c = k; c < 7; c++) m[r][c] -= factor * m[k][c];
        }
    }
    for (int r = 5; r >= 0; r--) {
        for (int c = r + 1; c < 6; c++) m[r][6] -= m[r][c] * m[c][6];
        solutions[r * count + id] = m[r][6] /= m[r][r];
    }
}
