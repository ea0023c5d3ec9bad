//! Picks the transport for a location, by content.

use std::fs::File;

use crate::error::file_reason;
use crate::{FeedError, FeedOptions, FeedSender, Location, bytes_in};

pub(crate) fn read(location: &Location, options: &FeedOptions, sender: &FeedSender) -> Result<(), FeedError> {
    let place = location.to_string();
    let result = match location {
        Location::Stdin => bytes_in::read(std::io::stdin(), None, options.strictness, sender),
        Location::File(path) => {
            let file = File::open(path)
                .map_err(|error| FeedError::Open { place: place.clone(), reason: file_reason(&error) })?;
            let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
            bytes_in::read(file, length, options.strictness, sender)
        }
        _ => return Err(FeedError::Open { place, reason: "this build reads only files".to_owned() }),
    };
    result.map_err(|error| FeedError::Stream { place, error })
}
