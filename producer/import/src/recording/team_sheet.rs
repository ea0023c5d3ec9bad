use glam::Vec3;
use touchline_model::{Color, Kit};

#[derive(Clone, Debug)]
pub struct TeamSheet {
    pub name: String,
    pub short_name: String,
    pub kit: Kit,
}

impl TeamSheet {
    /// Takes the names that are not empty.
    pub fn call(&mut self, name: &str, short_name: &str) {
        if let Some(name) = [name, short_name].into_iter().find(|name| !name.is_empty()) {
            (self.name, self.short_name) = (name.to_owned(), short_name.to_owned());
        }
    }

    pub fn dress(&mut self, shirt: Option<Color>, shorts: Option<Color>, numbers: Option<Color>) {
        let Some(shirt) = shirt else { return };
        let is_light = shirt.to_linear().dot(Vec3::new(0.21, 0.72, 0.07)) > 0.3;
        let legible = if is_light { Color::hex(0x14181F) } else { Color::WHITE };
        self.kit = Kit { text: Some(numbers.unwrap_or(legible)), ..Kit::new(shirt, shorts.unwrap_or(shirt)) };
    }
}
