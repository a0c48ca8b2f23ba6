// Draws one of tessom's SVG documents with Cairo, and its text with Pango. It knows only the
// elements that figure/svg.cpp writes.
#include "tessom/figure/renderer.h"
#include "entry.h"
#include "tessom/core/os/process.h"

#include <cairo-pdf.h>
#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <numbers>
#include <utility>

namespace tessom {
namespace {

constexpr double points_per_pixel = 0.75;
constexpr double png_scale = 2;  // Sharp on a slide and in print.
constexpr double longest_png_side = 16'384;
constexpr double most_png_pixels = 64e6;

template <auto release>
struct Release {
  template <class Object>
  void operator()(Object* object) const {
    release(object);
  }
};

template <class Object, auto release>
using Owned = std::unique_ptr<Object, Release<release>>;

class Attributes {
 public:
  void add(const char** names, const char** values) {
    for (; *names != nullptr; ++names, ++values) values_[*names] = *values;
  }
  std::string text(const std::string& name, const std::string& otherwise = "") const {
    const auto found = values_.find(name);
    return found == values_.end() ? otherwise : found->second;
  }
  double number(const std::string& name) const {
    return g_ascii_strtod(text(name).c_str(), nullptr);
  }

 private:
  std::map<std::string, std::string> values_;
};

// The commands M, L, h and Z. Further points continue a line.
void trace_path(cairo_t* cairo, const std::string& path) {
  const char* next = path.c_str();
  const auto number = [&] {
    char* end = nullptr;
    const double value = g_ascii_strtod(next, &end);
    next = end == next && *next != '\0' ? next + 1 : end;
    next += std::strspn(next, ", ");
    return value;
  };
  while (*next != '\0') {
    const char command = std::strchr("MLhZ", *next) != nullptr ? *next++ : 'L';
    if (command == 'Z') {
      cairo_close_path(cairo);
    } else if (command == 'h') {
      cairo_rel_line_to(cairo, number(), 0);
    } else if (*next != 'Z') {
      const double x = number();
      const double y = number();
      command == 'M' ? cairo_move_to(cairo, x, y) : cairo_line_to(cairo, x, y);
    }
  }
}

// False for "none".
bool choose_colour(cairo_t* cairo, const std::string& colour) {
  constexpr double full = 65535;
  PangoColor parts = {};
  if (pango_color_parse(&parts, colour.c_str()) == 0) return false;
  cairo_set_source_rgb(cairo, parts.red / full, parts.green / full, parts.blue / full);
  return true;
}

cairo_status_t append_bytes(void* bytes, const unsigned char* more, unsigned length) {
  static_cast<std::string*>(bytes)->append(more, more + length);
  return CAIRO_STATUS_SUCCESS;
}

cairo_status_t take_bytes(void* bytes, unsigned char* to, unsigned length) {
  auto& left = *static_cast<std::string_view*>(bytes);
  if (left.size() < length) return CAIRO_STATUS_READ_ERROR;
  std::memcpy(to, left.data(), length);
  left.remove_prefix(length);
  return CAIRO_STATUS_SUCCESS;
}

// From a PNG in a data URI.
void draw_image(cairo_t* cairo, const Attributes& own) {
  std::string uri = own.text("href");
  uri.erase(0, uri.find(',') + 1);
  gsize length = 0;
  if (uri.size() > 1) g_base64_decode_inplace(uri.data(), &length);
  std::string_view png(uri.data(), length);
  const Owned<cairo_surface_t, cairo_surface_destroy> image(
      cairo_image_surface_create_from_png_stream(take_bytes, &png));
  const double width = cairo_image_surface_get_width(image.get());
  const double height = cairo_image_surface_get_height(image.get());
  cairo_save(cairo);
  cairo_translate(cairo, own.number("x"), own.number("y"));
  cairo_scale(cairo, own.number("width") / width, own.number("height") / height);
  cairo_set_source_surface(cairo, image.get(), 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  if (!own.text("style").empty()) {
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
  }
  cairo_new_path(cairo);
  cairo_rectangle(cairo, 0, 0, width, height);
  cairo_fill(cairo);
  cairo_restore(cairo);
}

class Canvas {
 public:
  explicit Canvas(Rendering& rendering) : rendering_(&rendering) {}

  void open(std::string_view element, const char** names, const char** values) {
    words_.clear();
    if (element != "tspan") attributes_ = {};
    attributes_.add(names, values);
    if (element == "svg") start(attributes_.number("width"), attributes_.number("height"));
    if (cairo_ && trace(element)) paint();
    if (cairo_ && element == "image") draw_image(cairo_.get(), attributes_);
  }

  void add_words(std::string_view words) { words_ += words; }

  void close(std::string_view element) {
    if (cairo_ && !words_.empty() && (element == "text" || element == "tspan")) write();
    if (cairo_ && element == "title" && rendering_->as_pdf && !std::exchange(has_title_, true)) {
      cairo_pdf_surface_set_metadata(surface_.get(), CAIRO_PDF_METADATA_TITLE, words_.c_str());
    }
    words_.clear();
  }

  void finish() {
    if (!cairo_) return;
    cairo_status_t status = cairo_status(cairo_.get());
    if (status == CAIRO_STATUS_SUCCESS && !rendering_->as_pdf) {
      status = cairo_surface_write_to_png_stream(surface_.get(), append_bytes, &rendering_->bytes);
    }
    cairo_surface_finish(surface_.get());
    if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_status(surface_.get());
    if (status != CAIRO_STATUS_SUCCESS) rendering_->error = cairo_status_to_string(status);
  }

 private:
  void start(double width, double height) {
    double scale = points_per_pixel;
    if (rendering_->as_pdf) {
      surface_.reset(cairo_pdf_surface_create_for_stream(append_bytes, &rendering_->bytes,
                                                         scale * width, scale * height));
      // With no date, one figure always gives the same bytes.
      cairo_pdf_surface_set_metadata(surface_.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
    } else {
      scale = std::min({png_scale, longest_png_side / std::max(width, height),
                        std::sqrt(most_png_pixels / (width * height))});
      surface_.reset(cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                                static_cast<int>(std::ceil(scale * width)),
                                                static_cast<int>(std::ceil(scale * height))));
    }
    cairo_.reset(cairo_create(surface_.get()));
    cairo_t* const cairo = cairo_.get();
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, scale, scale);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
    start_text();
  }

  // Without hinting, text has the same width at any scale.
  void start_text() {
    fonts_.reset(pango_cairo_font_map_new());
    context_.reset(pango_font_map_create_context(fonts_.get()));
    const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
        cairo_font_options_create());
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context_.get(), options.get());
    pango_context_set_base_dir(context_.get(), PANGO_DIRECTION_LTR);
    pango_context_set_round_glyph_positions(context_.get(), FALSE);
    pango_cairo_update_context(cairo_.get(), context_.get());
    layout_.reset(pango_layout_new(context_.get()));
    pango_layout_set_auto_dir(layout_.get(), FALSE);  // As in SVG, a line starts at the left.
    // A ligature would hide "fi" from a search of the PDF.
    const Owned<PangoAttrList, pango_attr_list_unref> features(pango_attr_list_new());
    pango_attr_list_insert(features.get(), pango_attr_font_features_new("liga=0"));
    pango_layout_set_attributes(layout_.get(), features.get());
  }

  // False if the element is no shape.
  bool trace(std::string_view element) {
    cairo_t* const cairo = cairo_.get();
    const Attributes& own = attributes_;
    cairo_new_path(cairo);
    if (element == "polygon" || element == "polyline") {
      trace_path(cairo, "M" + own.text("points") + (element == "polygon" ? "Z" : ""));
    } else if (element == "path") {
      trace_path(cairo, own.text("d"));
    } else if (element == "rect" && own.text("width") != "100%") {
      cairo_rectangle(cairo, own.number("x"), own.number("y"), own.number("width"),
                      own.number("height"));
    } else if (element == "circle") {
      cairo_arc(cairo, own.number("cx"), own.number("cy"), own.number("r"), 0,
                2 * std::numbers::pi);
    } else {
      return false;
    }
    return true;
  }

  void paint() {
    if (choose_colour(cairo_.get(), attributes_.text("fill"))) cairo_fill_preserve(cairo_.get());
    stroke();
  }

  void stroke() {
    cairo_t* const cairo = cairo_.get();
    if (!choose_colour(cairo, attributes_.text("stroke"))) return;
    const bool is_round = attributes_.text("stroke-linecap") == "round";
    cairo_set_line_cap(cairo, is_round ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
    cairo_set_line_width(cairo, attributes_.number("stroke-width"));
    cairo_stroke(cairo);
  }

  void write() {
    cairo_t* const cairo = cairo_.get();
    PangoLayout* const layout = layout_.get();
    const Owned<PangoFontDescription, pango_font_description_free> font(
        pango_font_description_from_string("sans-serif"));
    pango_font_description_set_absolute_size(font.get(),
                                             attributes_.number("font-size") * PANGO_SCALE);
    if (attributes_.text("font-weight") == "bold") {
      pango_font_description_set_weight(font.get(), PANGO_WEIGHT_BOLD);
    }
    pango_layout_set_font_description(layout, font.get());
    std::ranges::replace(words_, '\n', ' ');
    words_.erase(words_.find_last_not_of(' ') + 1);
    pango_layout_set_text(layout, words_.c_str(), -1);
    if (rendering_->text_without_font.empty() &&
        pango_layout_get_unknown_glyphs_count(layout) > 0) {
      rendering_->text_without_font = words_;
    }

    int width = 0;
    pango_layout_get_size(layout, &width, nullptr);
    const std::string anchor = attributes_.text("text-anchor");
    const double share = anchor == "end" ? 1 : (anchor == "middle" ? 0.5 : 0);
    const double x = attributes_.number("x") - share * pango_units_to_double(width);
    const double y =
        attributes_.number("y") - pango_units_to_double(pango_layout_get_baseline(layout));
    cairo_new_path(cairo);
    if (!attributes_.text("stroke").empty()) {
      cairo_move_to(cairo, x, y);
      pango_cairo_layout_path(cairo, layout);
      stroke();
    }
    choose_colour(cairo, attributes_.text("fill", "#222"));
    cairo_move_to(cairo, x, y);
    pango_cairo_show_layout(cairo, layout);
  }

  Rendering* rendering_;
  Owned<PangoFontMap, g_object_unref> fonts_;
  Owned<cairo_surface_t, cairo_surface_destroy> surface_;
  Owned<cairo_t, cairo_destroy> cairo_;
  Owned<PangoContext, g_object_unref> context_;
  Owned<PangoLayout, g_object_unref> layout_;
  Attributes attributes_;
  std::string words_;
  bool has_title_ = false;
};

// The wheel's Fontconfig has no settings but those beside this module.
void use_own_font_settings() {
  const std::filesystem::path path = os::own_folder() / "fonts" / "fonts.conf";
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) return;
  const Owned<FcConfig, FcConfigDestroy> settings(FcConfigCreate());
  FcConfigParseAndLoad(settings.get(), reinterpret_cast<const FcChar8*>(path.u8string().c_str()),
                       FcTrue);
  FcConfigSetCurrent(settings.get());
}

void render(Rendering& rendering) {
  static std::once_flag once;
  std::call_once(once, use_own_font_settings);
  const GMarkupParser calls = {
      [](GMarkupParseContext*, const char* element, const char** names, const char** values,
         void* canvas, GError**) { static_cast<Canvas*>(canvas)->open(element, names, values); },
      [](GMarkupParseContext*, const char* element, void* canvas, GError**) {
        static_cast<Canvas*>(canvas)->close(element);
      },
      [](GMarkupParseContext*, const char* words, gsize size, void* canvas, GError**) {
        static_cast<Canvas*>(canvas)->add_words({words, size});
      },
      nullptr, nullptr};
  Canvas canvas(rendering);
  const Owned<GMarkupParseContext, g_markup_parse_context_free> parser(
      g_markup_parse_context_new(&calls, GMarkupParseFlags(), &canvas, nullptr));
  const Owned<char, g_free> svg(g_utf8_make_valid(rendering.svg.data(), std::ssize(rendering.svg)));
  GError* error = nullptr;
  if (g_markup_parse_context_parse(parser.get(), svg.get(), -1, &error) != 0 &&
      g_markup_parse_context_end_parse(parser.get(), &error) != 0) {
    return canvas.finish();
  }
  rendering.error = error->message;
  g_error_free(error);
}

constexpr Renderer cairo_renderer = {render};

}  // namespace
}  // namespace tessom

TESSOM_MODULE(renderer, tessom::cairo_renderer)
