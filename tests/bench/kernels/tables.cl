// The nearest of some centres to each point. Features are stored by column.
kernel void nearest_centre(global float *features, global float *centres, global float *distances, int points,
                           int clusters, int dimensions) {
    unsigned int point = get_global_id(0);
    if (point >= points) return;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int d = 0; d < dimensions; d++)
            distance += (features[d * points + point] - centres[c * dimensions + d]) *
                        (features[d * points + point] - centres[c * dimensions + d]);
        if (distance < least) least = distance;
    }
    distances[point] = least;
}

// A product of matrices that adds up in the result.
kernel void naive_product(global float *a, global float *b, global float *c, float alpha, int rows, int columns,
                          int depth) {
    int j = get_global_id(0), i = get_global_id(1);
    if (i < rows && j < columns) {
        c[i * columns + j] = 0.0f;
        for (int k = 0; k < depth; k++) c[i * columns + j] += alpha * a[i * depth + k] * b[k * columns + j];
    }
}

typedef struct {
    int first;
    int count;
} Node;

// One level of a breadth-first search.
kernel void expand_frontier(const global Node *nodes, const global int *edges, global char *frontier,
                            global char *visited, global int *levels, int level, const int count) {
    int node = get_global_id(0);
    if (node < count && frontier[node]) {
        for (int e = nodes[node].first; e < nodes[node].first + nodes[node].count; e++) {
            int other = edges[e];
            if (!visited[other]) levels[other] = level + 1;
        }
    }
}
