// Stratified sampling: one draw from each of a number of equal stretches. It is never worse than independent draws,
// and far better on input that is partly in order.

uint scramble(uint x) {
  x = (x ^ x >> 16) * 0x9e3779b1u;
  x = (x ^ x >> 15) * 0x85ebca77u;
  return x ^ x >> 13;
}

// The place of draw number `draw` of `draws`, among `size` places.
uint drawn_place(uint draw, uint draws, uint size, uint salt) {
  const uint stretch = 0xffffffffu / draws;
  uint within, place, unused;
  umulExtended(scramble(salt + draw), stretch, within, unused);
  umulExtended(draw * stretch + within, size, place, unused);
  return place;
}
