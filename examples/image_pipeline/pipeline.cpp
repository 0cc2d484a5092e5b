#include "pipeline.hpp"

#include <hc/hc.hpp>

#include <cstdint>

namespace {

// All arithmetic is on integers, so every accelerator gives the same picture.

HC_FN int clamped(int value, int least, int most) {
  return value < least ? least : value > most ? most : value;
}
HC_FN int magnitude(int value) { return value < 0 ? -value : value; }
HC_FN std::uint8_t channel(int value) { return static_cast<std::uint8_t>(clamped(value, 0, 255)); }

/// The pixel of a kernel's item, in a grid with exactly one item for each pixel.
struct position {
  HC_FN explicit position(const hc::grid_launch_parm& lp)
      : x(static_cast<int>(lp.gridIdx[0])),
        y(static_cast<int>(lp.gridIdx[1])),
        width(static_cast<int>(lp.gridDim[0])),
        height(static_cast<int>(lp.gridDim[1])) {}

  HC_FN int here() const { return y * width + x; }

  /// A neighbour. The border repeats.
  HC_FN int beside(int dx, int dy) const {
    return clamped(y + dy, 0, height - 1) * width + clamped(x + dx, 0, width - 1);
  }

  int x, y, width, height;
};

HC_GRID_LAUNCH(blur, const hc::grid_launch_parm& lp, const pixel* in, pixel* out, int dx, int dy) {
  const position at(lp);
  int red = 0;
  int green = 0;
  int blue = 0;
  for (int tap = -3; tap <= 3; ++tap) {
    const pixel near = in[at.beside(tap * dx, tap * dy)];
    const int weight = 4 - magnitude(tap);
    red += weight * near.red;
    green += weight * near.green;
    blue += weight * near.blue;
  }
  out[at.here()] = {channel(red / 16), channel(green / 16), channel(blue / 16), in[at.here()].alpha};
}

HC_GRID_LAUNCH(luminance, const hc::grid_launch_parm& lp, const pixel* in, std::uint8_t* out) {
  const int here = position(lp).here();
  out[here] = channel((77 * in[here].red + 150 * in[here].green + 29 * in[here].blue) / 256);
}

constexpr int tile_width = 32;
constexpr int tile_height = 16;

/// A group finds the outlines in one tile. Sobel's filter is separable, so the group filters each row once,
/// and three items share the result. hc rounds the grid up to whole tiles, so items beyond the picture help
/// to load.
HC_GRID_LAUNCH(sobel, const hc::grid_launch_parm& lp, const std::uint8_t* in, std::uint8_t* out, int width,
               int height) {
  // The tile, and a border of one pixel.
  constexpr int rows = tile_height + 2;
  constexpr int columns = tile_width + 2;
  tile_static int grey[rows][columns];
  tile_static int slope[rows][tile_width];
  tile_static int smooth[rows][tile_width];
  const int x = static_cast<int>(lp.groupIdx[0]);
  const int y = static_cast<int>(lp.groupIdx[1]);
  const int left = static_cast<int>(lp.groupId[0]) * tile_width;
  const int top = static_cast<int>(lp.groupId[1]) * tile_height;

  for (int row = y; row < rows; row += tile_height) {
    const int start = clamped(top + row - 1, 0, height - 1) * width;
    for (int column = x; column < columns; column += tile_width)
      grey[row][column] = in[start + clamped(left + column - 1, 0, width - 1)];
  }
  lp.barrier();

  for (int row = y; row < rows; row += tile_height) {
    slope[row][x] = grey[row][x + 2] - grey[row][x];
    smooth[row][x] = grey[row][x] + 2 * grey[row][x + 1] + grey[row][x + 2];
  }
  lp.barrier();

  if (left + x >= width || top + y >= height) return;
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it does not know that y is within the tile.
  const int across = slope[y][x] + 2 * slope[y + 1][x] + slope[y + 2][x];
  const int down = smooth[y + 2][x] - smooth[y][x];
  out[(top + y) * width + left + x] = channel(2 * (magnitude(across) + magnitude(down) - 48));
}

HC_FN std::uint8_t inked(int colour, int edge) {
  return channel((colour + 18) / 36 * 36 * (255 - edge) / 255);
}

HC_GRID_LAUNCH(ink, const hc::grid_launch_parm& lp, pixel* colours, const std::uint8_t* edges) {
  const int here = position(lp).here();
  const pixel soft = colours[here];
  colours[here] = {inked(soft.red, edges[here]), inked(soft.green, edges[here]),
                   inked(soft.blue, edges[here]), soft.alpha};
}

HC_GRID_LAUNCH(draw_scene, const hc::grid_launch_parm& lp, pixel* out) {
  const position at(lp);
  const int depth = at.y - at.height / 2;
  pixel colour = {channel(90 + at.y / 5), channel(150 + at.y / 8), 250, 255};
  if (depth > 0) {
    const bool is_light =
        ((at.x - at.width / 2) * 3 / (depth + 60) + (at.x < at.width / 2 ? 1 : 0) + 2400 / (depth + 60)) %
            2 ==
        0;
    colour = is_light ? pixel{235, 225, 190, 255} : pixel{110, 150, 110, 255};
  }
  for (int ball = 0; ball < 3; ++ball) {
    const int radius = 150 + 50 * ball;
    const int dx = at.x - (400 + 520 * ball);
    const int dy = at.y - (520 + 70 * ball);
    if (dx * dx + dy * dy > radius * radius) continue;
    const int light =
        300 - 110 * ((dx + radius / 2) * (dx + radius / 2) + (dy + radius / 2) * (dy + radius / 2)) /
                  (radius * radius) * 2 / 3;
    colour = {channel(ball != 2 ? light : light / 4), channel(ball == 1 ? light * 3 / 4 : light / 4),
              channel(ball == 2 ? light : light / 5), 255};
  }
  out[at.here()] = colour;
}

/// Dropping it is safe while kernels still use it: `deallocate` is deferred past them.
template <class T>
hc::unique_ptr<T> on_device(std::size_t count) {
  return hc::allocate_unique<T>(count, hc::memory::device);
}

}  // namespace

std::vector<step> start_cartoon(image& picture) {
  const std::size_t count = picture.pixels.size();
  const std::size_t bytes = count * sizeof(pixel);
  const auto original = on_device<pixel>(count);
  const auto half_blurred = on_device<pixel>(count);
  const auto colours = on_device<pixel>(count);
  const auto grey = on_device<std::uint8_t>(count);
  const auto edges = on_device<std::uint8_t>(count);

  const hc::accelerator device;
  const hc::grid_launch_parm first = {.gridDim = {picture.width, picture.height, 1},
                                      .view = device.create_view()};
  const hc::grid_launch_parm second = {.gridDim = {picture.width, picture.height, 1},
                                       .view = device.create_view()};
  const hc::grid_launch_parm tiles = {.gridDim = {picture.width, picture.height, 1},
                                      .groupDim = {tile_width, tile_height, 1},
                                      .view = second.view};

  const auto uploaded = first.view.copy_async(picture.pixels.data(), original.get(), bytes);
  const auto across = uploaded.then(blur, first, original.get(), half_blurred.get(), 1, 0);
  const auto down = across.then(blur, first, half_blurred.get(), colours.get(), 0, 1);
  const auto greyed = uploaded.then(luminance, second, original.get(), grey.get());
  const auto outlined = greyed.then(sobel, tiles, grey.get(), edges.get(), picture.width, picture.height);
  const auto joined = hc::when_all(down, outlined).then(ink, first, colours.get(), edges.get());
  const auto downloaded = joined.then_copy(first.view, colours.get(), picture.pixels.data(), bytes);

  return {{"upload", "queue 1", uploaded},    {"blur across", "queue 1", across},
          {"blur down", "queue 1", down},     {"luminance", "queue 2", greyed},
          {"sobel", "queue 2", outlined},     {"ink", "queue 1", joined},
          {"download", "queue 1", downloaded}};
}

image generate_picture() {
  image picture(1920, 1080);
  const auto drawn = on_device<pixel>(picture.pixels.size());
  draw_scene({.gridDim = {picture.width, picture.height, 1}}, drawn.get())
      .then_copy(hc::accelerator().get_default_view(), drawn.get(), picture.pixels.data(),
                 picture.pixels.size() * sizeof(pixel))
      .get();
  return picture;
}
