//! egui's theme, in the arena's colours.

use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, vec2};

use super::device::{Device, FINGER};
use crate::draw::{Color, palette};

pub(super) fn color32(color: Color) -> Color32 {
    // Multiplied in sRGB, as the arena is blended; egui's own conversion would make faint colours brighter.
    let [red, green, blue, alpha] = color.0;
    Color32::from_rgb(red, green, blue).gamma_multiply_u8(alpha)
}

pub(super) fn install(context: &egui::Context) {
    // The proportional font has no arrows or shapes; the monospaced one does.
    let mut fonts = egui::FontDefinitions::default();
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".into());
    context.set_fonts(fonts);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A second pass would show a screen the same input twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]
        .into();
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.window_margin = Margin::same(12);
        style.spacing.menu_margin = Margin::same(8);
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.visuals = visuals();
    });
}

/// Sizes the controls for a mouse, or for a finger.
pub(super) fn fit(context: &egui::Context) {
    let device = Device::of(context);
    let is_large = device.has_large_targets();
    // A tap slips further than a click.
    context.options_mut(|options| options.input_options.max_click_dist = if device.is_touch { 12.0 } else { 6.0 });
    context.style_mut(|style| {
        let spacing = &mut style.spacing;
        (spacing.interact_size, spacing.button_padding, spacing.icon_width) = if is_large {
            (vec2(FINGER, FINGER), vec2(12.0, 3.0), 22.0)
        } else {
            (vec2(40.0, 22.0), vec2(8.0, 3.0), 14.0)
        };
    });
}

fn visuals() -> egui::Visuals {
    let line = |color| Stroke::new(1.0, color32(color));
    let hairline = palette::PANEL.mixed(palette::GRID, 0.7);
    let widget = |fill: Color, edge: Stroke, text: Color| egui::style::WidgetVisuals {
        bg_fill: color32(fill),
        weak_bg_fill: color32(fill),
        bg_stroke: edge,
        corner_radius: CornerRadius::same(5),
        fg_stroke: Stroke::new(1.3, color32(text)),
        expansion: 0.0,
    };
    let shadow = Shadow { offset: [0, 6], blur: 24, spread: 0, color: Color32::from_black_alpha(120) };
    egui::Visuals {
        widgets: egui::style::Widgets {
            noninteractive: widget(palette::PANEL, line(hairline), palette::MUTED.mixed(palette::TEXT, 0.55)),
            inactive: widget(palette::CONTROL, Stroke::NONE, palette::TEXT),
            hovered: widget(palette::GRID, line(palette::EDGE), Color::WHITE),
            active: widget(palette::GRID, line(palette::ACCENT), Color::WHITE),
            open: widget(palette::CONTROL, line(palette::EDGE), Color::WHITE),
        },
        selection: egui::style::Selection {
            bg_fill: color32(palette::PANEL.mixed(palette::ACCENT, 0.3)),
            stroke: line(palette::ACCENT.mixed(Color::WHITE, 0.35)),
        },
        hyperlink_color: color32(palette::SKY),
        warn_fg_color: color32(palette::AMBER),
        error_fg_color: color32(palette::BAD),
        panel_fill: color32(palette::PANEL),
        window_fill: color32(palette::PANEL),
        faint_bg_color: color32(palette::FLOOR),
        extreme_bg_color: color32(palette::BACKDROP),
        code_bg_color: color32(palette::CONTROL),
        window_stroke: line(palette::GRID),
        window_corner_radius: CornerRadius::same(10),
        menu_corner_radius: CornerRadius::same(8),
        window_shadow: shadow,
        popup_shadow: shadow,
        window_highlight_topmost: false,
        slider_trailing_fill: true,
        ..egui::Visuals::dark()
    }
}
