//! A review as text that fits in a URL's fragment, and back. docs/links.md gives the format.

mod pack;
mod selection;
mod shed;
mod unpack;
mod v1;

pub use selection::Selection;
pub use shed::QUESTIONS;
use shed::Shed;

use crate::input::limits;
use crate::review::Review;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use std::io::{Read, Write};

/// GitHub stops rendering links at an undocumented length of some thousands of characters.
pub const DEFAULT_LENGTH: usize = 4000;
const KEY: &str = "planscope=";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This link is cut off: part of its end is missing. Copy the whole link again from where it was posted.")]
    CutOff,
    #[error("This link is corrupt: something has changed its characters. Copy it again from where it was posted.")]
    Corrupt,
    #[error("This link was made by a newer planscope (link format {0}). Open it with a newer release.")]
    Newer(u32),
    #[error("This link expands to more than the limit of {} MB. Open the plan itself instead.", limits::LINK_BYTES >> 20)]
    TooLarge,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub values: bool,
    /// The most characters that the fragment may have.
    pub length: usize,
    pub selection: Option<Selection>,
}

pub struct Fragment {
    /// Without the `#`. It is longer than asked for when nothing more could be shed.
    pub text: String,
    /// What was left out to make it fit.
    pub shed: Vec<&'static str>,
}

/// The fullest fragment within the length, or else the shortest there is.
pub fn fragment(review: &Review, options: Options) -> Fragment {
    let selection = options.selection.and_then(|selection| pack::selection(review, selection));
    let at = |level: Shed| {
        let plans = review.plans.iter().map(|plan| pack::plan(plan, level, options.values)).collect();
        let text = encode(&v1::Payload { plans });
        Fragment {
            text: selection.map_or(text.clone(), |selection| selection.in_fragment(&text)),
            shed: level.words(options.values),
        }
    };
    // A large review fits at no level, and compressing it at each would take seconds.
    let shortest = (options.length < usize::MAX).then(|| at(Shed::Advice));
    match shortest {
        Some(shortest) if shortest.text.len() > options.length => shortest,
        _ => Shed::ALL
            .into_iter()
            .map(at)
            .find(|fragment| fragment.text.len() <= options.length)
            .unwrap_or_else(|| at(Shed::Advice)),
    }
}

/// The whole review, however long.
pub fn whole(review: &Review) -> String {
    fragment(review, Options { values: true, length: usize::MAX, selection: None }).text
}

fn encode(payload: &v1::Payload) -> String {
    let bytes = postcard::to_allocvec(payload).expect("plain data always serialises");
    let effort = if bytes.len() < 1 << 20 { flate2::Compression::best() } else { flate2::Compression::default() };
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), effort);
    let mut packed = encoder.write_all(&bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail");
    packed.extend(crc32fast::hash(&packed).to_le_bytes());
    let data = BASE64.encode(packed);
    // The last letter keeps a final `-` or `_`, which autolinking would drop, inside the link.
    format!("{KEY}1.{}.{data}z", data.len() + 1)
}

/// The link in `text`, from its version on, if `text` is a link or a pasted block that holds one.
pub fn find(text: &str) -> Option<&str> {
    let head = &text[..text.floor_char_boundary(2000)];
    let (before, _) = head.split_once(KEY)?;
    let lead = before.trim_start_matches(|c: char| c.is_whitespace() || "`<".contains(c));
    let is_url = lead.ends_with('#') && !lead.contains(['{', ' ', '\n']);
    (is_url || lead.is_empty() || lead.trim_end() == "text").then(|| &text[before.len() + KEY.len()..])
}

pub fn open(link: &str) -> Result<Review, LinkError> {
    let mut parts = link.splitn(3, '.');
    let (version, length, data) = (parts.next().unwrap_or_default().trim_end(), parts.next(), parts.next());
    match version.parse::<u32>() {
        Ok(1) => {}
        Ok(newer @ 2..) => return Err(LinkError::Newer(newer)),
        _ if version.is_empty() => return Err(LinkError::CutOff),
        _ => return Err(LinkError::Corrupt),
    }
    let (length, data) = length.zip(data).ok_or(LinkError::CutOff)?;
    let length: usize = length.parse().map_err(|_| LinkError::Corrupt)?;
    // Mail and chat wrap long lines.
    let data: Vec<u8> =
        data.bytes().take_while(|byte| !b"&`>)".contains(byte)).filter(|byte| !byte.is_ascii_whitespace()).collect();
    let data = data.get(..length).ok_or(LinkError::CutOff)?.strip_suffix(b"z").ok_or(LinkError::Corrupt)?;
    let packed = BASE64.decode(data).map_err(|_| LinkError::Corrupt)?;
    let (packed, _) = packed
        .split_last_chunk::<4>()
        .filter(|(packed, sum)| crc32fast::hash(packed).to_le_bytes() == **sum)
        .ok_or(LinkError::Corrupt)?;
    let mut bytes = Vec::new();
    flate2::bufread::DeflateDecoder::new(packed)
        .take(limits::LINK_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| LinkError::Corrupt)?;
    if bytes.len() > limits::LINK_BYTES {
        return Err(LinkError::TooLarge);
    }
    from_payload(&bytes)
}

pub fn from_payload(bytes: &[u8]) -> Result<Review, LinkError> {
    v1::reset_budget();
    let payload: v1::Payload = postcard::from_bytes(bytes)
        .map_err(|_| if v1::is_over_budget() { LinkError::TooLarge } else { LinkError::Corrupt })?;
    let plans: Option<Vec<_>> = payload.plans.into_iter().map(unpack::plan).collect();
    plans.filter(|plans| !plans.is_empty()).map(|plans| Review { plans }).ok_or(LinkError::Corrupt)
}
