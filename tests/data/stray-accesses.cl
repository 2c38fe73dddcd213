// For tests/api/bounds_test.cpp. Each kernel runs as one work-item, and a comment of the form "KIND: TEXT" stands on
// each line that must be reported. `a`, `c` and `l` have 64 bytes, `none` is null, and `n` is 16. What is read out of
// bounds goes into `zero`.
#define KERNEL(name) \
  kernel void name(global int* a, constant int* c, local int* l, global int* none, int n, global int* zero)

constant int table[4] = {1, 2, 3, 4};
global int counts[3] = {5, 6, 7};
global int after[3] = {8, 9, 10};
global int* global kept;
typedef struct { int v[5]; } Five;

KERNEL(buffers) {
  a[n - 1] = a[0] + c[n - 1];
  a[n] = 1;                                      // write: 4 bytes at offset 64 of argument 0 'a', which has 64 bytes
  *zero |= a[15 - n];                            // read: 4 bytes at offset -4 of argument 0 'a'
  *zero |= c[n];                                 // read: 4 bytes at offset 64 of argument 1 'c'
  *zero |= atomic_add(a + n + 1, 1);             // atomic: 4 bytes at offset 68 of argument 0
  ((global char*)a)[64] = 1;                     // write: 1 byte at offset 64 of
  a[(long)n << 36] = 1;                          // write: at offset 4398046511104 of argument 0
  none[3] = 1;                                   // write: at offset 12 of argument 3 'none', which is null
  ((global Five*)a)[3] = ((global Five*)a)[0];   // write: 20 bytes at offset 60 of argument 0
  ((global Five*)a)[0] = ((global Five*)a)[n];   // read: 20 bytes at offset 320 of argument 0
}

KERNEL(copies) {
  Five five = {{7, 7, 7, 7, 7}};
  five = ((global Five*)a)[n];                   // read: 20 bytes at offset 320 of argument 0
  l[n - 1] = 7;
  event_t event = async_work_group_copy(l, a + 1, n, 0);           // read: 4 bytes at offset 64 of argument 0
  wait_group_events(1, &event);
  *zero |= five.v[n / 4] | l[n - 1];
}

KERNEL(builtIns) {
  vstore3(vload3(0, a + 13), 0, a + 13);
  *zero |= vload4(0, a + 13).x;                  // read: 16 bytes at offset 52 of argument 0
  vstore16(1, 0, a + 1);                         // write: 64 bytes at offset 4 of argument 0
  vstore_half(1.0f, 2 * n, (global half*)a);     // write: 2 bytes at offset 64 of argument 0
  frexp(8.0f * n, a + n);                        // write: 4 bytes at offset 64 of argument 0
  event_t event = async_work_group_strided_copy(a, l, 3, 8, 0);    // write: 4 bytes at offset 64 of argument 0
  wait_group_events(1, &event);
}

KERNEL(variables) {
  local int tile[4];
  local int next[4];
  int own[4] = {1, 2, 3, n};
  int other[4] = {1, 2, 3, n};
  const int four = n / 4;
  int fixed = 4;
  next[four - 4] = tile[four - 1] = l[n - 1] = 7;
  tile[four] = 1;                                // write: at offset 16 of local variable 'tile', which has 16 bytes
  l[n] = 1;                                      // write: at offset 64 of local argument 2 'l', which has 64 bytes
  *zero |= atomic_inc(&tile[3 - four]);          // atomic: at offset -4 of local variable 'tile'
  own[four] = 9;                                 // write: at offset 16 of private variable 'own', which has 16 bytes
  *zero |= own[fixed];                           // read: at offset 16 of private variable 'own'
  *zero |= table[fixed];                         // read: at offset 16 of constant variable 'table', which has 16 bytes
  *zero |= table[5];                             // read: at offset 20 of constant variable 'table'
  counts[four - 1] = 1;                          // write: at offset 12 of global variable 'counts', which has 12 bytes
  *zero |= (next[0] - 7) | (other[four - 4] - 1) | (after[four - 4] - 8);
}

void put(int* p, int i) {
  p[i] = 1;                                      // write: function 'put'
}

KERNEL(flow) {
  int own[2] = {0, 0};
  put(a, n - 1);
  put(a, n);
  int* any = n > 3 ? (int*)l : n > 2 ? (int*)own : (int*)a;
  *zero |= any[n];                               // read: at offset 64 of local argument 2 'l'
  for (global int* p = a; p < a + n + 3; ++p)
    *p = 0;                                      // write: one of 3 such accesses
  global int* base = a - 1000;
  base[1000] = 0;
  struct { global int* p; int count; } view = {a, n};
  view.p[view.count] = 1;                        // write: at offset 64 of argument 0 'a'
  global int* unset;
  *unset = 1;                                    // write: at a pointer that is null or was never set
}

KERNEL(untraced) {
  local int tile[4];
  int own[4] = {0};
  int* pointers[] = {a, tile, own, counts, l};
  for (int i = 0; i < n / 3; ++i) pointers[i][2] = 0;
  pointers[n - 16][n] = 1;                       // write: outside every buffer and variable; that is offset 64 of argument 0
  pointers[n - 15][-1000] = 1;                   // write: outside every buffer and variable
  pointers[n - 14][n] = 1;                       // write: outside every buffer and variable
  *zero |= *(global int*)(ulong)n;               // read: 4 bytes at address 0x10, outside
  *(global int*)((ulong)a + 60) = 0;
  kept = a + n;
}

KERNEL(untracedLater) {
  kept[-1] = 0;
  kept[0] = 1;                                   // write: outside every buffer and variable
}
