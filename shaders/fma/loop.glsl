// The loop that every peak kernel runs. The includer defines start(), advance() and checksum() after including this;
// The files in src/suites/fma explain how their values make the result exact.

layout(constant_id = 1) const uint CHAINS = 1;  // vectors or matrices that do not wait for each other
layout(constant_id = 2) const uint UNROLL = 1;

layout(binding = 0) restrict buffer Sums { uint sums[]; };
layout(push_constant) uniform Constants {
  uint iters;
  uint work_items;
  uvec2 a;  // the bits of the operands
  uvec2 b;
  uint seed_mask;
};

// Types too narrow to count every step go up and down in turn, and end each body with a step that does not cancel.
const uint UP = 0;
const uint DOWN = 1;
const uint LAST = 2;

void start(uint item);
void advance(uint direction);
uint checksum();

void main() {
  const uint item = group_index() * LOCAL_SIZE + thread();
  if (item >= work_items) {
    return;
  }
  start(item);
  [[dont_unroll]] for (uint i = iters / UNROLL; i > 0; --i) {
    [[unroll]] for (uint u = 0; u < UNROLL; ++u) {
      advance(u + 1 == UNROLL ? LAST : u % 2);
    }
  }
  [[dont_unroll]] for (uint i = iters % UNROLL; i > 0; --i) {
    advance(UP);
  }
  // Adding to the earlier sum shows a dispatch that went missing.
  sums[item] += checksum();
}
