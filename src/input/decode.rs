//! Undoes compression and text encoding.

use super::{InputError, limits};
use std::io::Read;

/// What a file turns out to hold.
pub enum Content {
    Text(String),
    /// A zip archive, which is what a saved plan is.
    Archive(Vec<u8>),
}

pub fn decode(mut bytes: Vec<u8>) -> Result<Content, InputError> {
    if bytes.len() > limits::BYTES {
        return Err(InputError::too_large("The input", limits::BYTES));
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = gunzip(&bytes)?;
    }
    Ok(match bytes.as_slice() {
        [b'P', b'K', 3, 4, ..] => Content::Archive(bytes),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, 1..=255, 0, ..] => Content::Text(utf16(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, 0, 1..=255, ..] => Content::Text(utf16(rest, u16::from_be_bytes)),
        _ => {
            let mut text =
                String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
            if text.starts_with('\u{feff}') {
                text.remove(0);
            }
            Content::Text(text)
        }
    })
}

/// Measures before it keeps anything, so that refusing a bomb takes no memory.
fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, InputError> {
    let reader = || flate2::bufread::MultiGzDecoder::new(bytes).take(limits::BYTES as u64 + 1);
    let size = std::io::copy(&mut reader(), &mut std::io::sink()).map_err(|_| InputError::BadGzip)? as usize;
    if size > limits::BYTES {
        return Err(InputError::too_large("What the gzip data expands to", limits::BYTES));
    }
    let mut expanded = Vec::with_capacity(size);
    reader().read_to_end(&mut expanded).map_err(|_| InputError::BadGzip)?;
    Ok(expanded)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
