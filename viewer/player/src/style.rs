//! Dresses egui's own widgets in the broadcast's typeface and colours.

use egui::{Color32, Context, CornerRadius, Margin, Shadow, Stroke, TextStyle, Visuals, vec2};
use touchline_hud::Weight;
use touchline_hud::palette::{ACCENT, INK, MUTED, PAPER, RED, SLATE, YELLOW};

pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 17, 33, 250);
pub const HAIRLINE: Color32 = Color32::from_rgba_premultiplied(26, 26, 26, 26);
pub const HOVER: Color32 = Color32::from_rgba_premultiplied(30, 30, 30, 30);

/// The least side of a control under a finger, as Apple's and the W3C's guidelines have it.
pub const FINGER: f32 = 44.0;
/// The height of egui's own widgets under a finger. The board's panel reads it from the style.
const TOUCH_WIDGET_HEIGHT: f32 = 36.0;

/// The shell adds whatever finds glyphs that the typeface lacks.
pub fn new_context() -> Context {
    let ctx = Context::default();
    install(&ctx);
    ctx
}

/// Sizes the controls for a finger, or for a mouse. They also change by themselves with the input that comes.
pub fn set_touch(ctx: &Context, is_touch: bool) {
    let height = if is_touch { TOUCH_WIDGET_HEIGHT } else { egui::style::Spacing::default().interact_size.y };
    ctx.all_styles_mut(|style| style.spacing.interact_size.y = height);
}

pub fn is_touch(ctx: &Context) -> bool {
    ctx.global_style().spacing.interact_size.y == TOUCH_WIDGET_HEIGHT
}

/// The typeface and style that a [`Player`](crate::Player) needs, before the context's first pass.
pub fn install(ctx: &Context) {
    touchline_hud::install_fonts(ctx);
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, Weight::Text.font(11.5)),
            (TextStyle::Body, Weight::Text.font(13.5)),
            (TextStyle::Button, Weight::Text.font(13.5)),
            (TextStyle::Heading, Weight::Heavy.font(18.0)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.window_margin = Margin::same(14);
        style.spacing.menu_margin = Margin::same(8);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    let shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(90) };
    (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
    (visuals.window_fill, visuals.panel_fill) = (PANEL, PANEL);
    visuals.window_stroke = Stroke::new(1.0, HAIRLINE);
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        (CornerRadius::same(10), CornerRadius::same(8));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (Color32::from_rgb(6, 9, 20), SLATE);
    (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) = (YELLOW, RED, ACCENT);
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = INK.lerp_to_gamma(ACCENT, 0.24);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.text_cursor.stroke = Stroke::new(1.5, ACCENT);
    let widgets = &mut visuals.widgets;
    for (state, lift) in [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.03),
        (&mut widgets.hovered, 0.12),
        (&mut widgets.open, 0.12),
        (&mut widgets.active, 0.2),
    ] {
        let fill = SLATE.lerp_to_gamma(PAPER, lift);
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::NONE);
        (state.fg_stroke.color, state.corner_radius, state.expansion) = (PAPER, CornerRadius::same(6), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, HAIRLINE);
    visuals
}
