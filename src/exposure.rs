//! The flags of `shot` and `clip` that trade time for a finer picture.

use touchline_app::Headless;

#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "View")]
pub struct ExposureArgs {
    /// Average this many pictures into each frame, for smooth edges, soft shadows and true blur [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    samples: Option<u32>,

    /// How long the shutter is open, such as 1/50, or 0 for no motion blur [default: 0 in a still, 1/100 in a clip]
    #[arg(long, value_name = "SECONDS", value_parser = parse_shutter_ms)]
    shutter: Option<f64>,
}

impl ExposureArgs {
    pub fn for_still(self) -> Self {
        Self { shutter: self.shutter.or(Some(0.0)), ..self }
    }

    pub fn apply(self, mut headless: Headless) -> Headless {
        headless.set_samples(self.samples.unwrap_or(1));
        if let Some(ms) = self.shutter {
            headless.presentation_mut().stage.set_shutter_ms(ms);
        }
        headless
    }
}

fn parse_shutter_ms(text: &str) -> Result<f64, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let secs = above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map(|(above, below)| above / below);
    let secs = secs.filter(|secs| (0.0..=1.0 / 24.0).contains(secs));
    secs.map(|secs| secs * 1000.0).ok_or("give a time from 0 to 1/24, such as 1/100")
}
