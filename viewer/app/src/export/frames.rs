//! A folder of numbered PNG frames.

use std::path::{Path, PathBuf};
use std::{fs, io};

use image::RgbaImage;
use touchline_files::{DraftFolder, check_writable};

use crate::StillFormat;

/// Frames gather in a hidden folder, and replace those of an earlier export only once all are drawn.
pub(super) struct FrameFolder {
    folder: PathBuf,
    drafts: DraftFolder,
    count: usize,
}

impl FrameFolder {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let drafts = DraftFolder::create_in(folder)?;
        Ok(Self { folder: folder.to_owned(), drafts, count: 0 })
    }

    pub fn add(&mut self, picture: RgbaImage) -> io::Result<()> {
        self.count += 1;
        fs::write(
            self.drafts.path().join(name(self.count)),
            StillFormat::Png.encode(picture).map_err(io::Error::other)?,
        )
    }

    pub fn finish(self) -> io::Result<()> {
        let earlier = (1..).map(|number| self.folder.join(name(number)));
        earlier.take_while(|path| path.exists()).try_for_each(|path| check_writable(&path))?;
        for name in (1..=self.count).map(name) {
            fs::rename(self.drafts.path().join(&name), self.folder.join(&name))?;
        }
        let left_over = (self.count + 1..).map(|number| self.folder.join(name(number)));
        left_over.take_while(|path| path.is_file()).try_for_each(fs::remove_file)
    }
}

fn name(number: usize) -> String {
    format!("frame-{number:06}.png")
}
