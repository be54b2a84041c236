//! Turns bytes into plans. Input is recognised by content, never by file name, and no secret gets past here.

mod decode;
mod error;
mod json;
pub mod limits;
mod log;
pub mod saved;
mod secrets;
mod text;
mod wrapped;

pub use decode::{Content, decode};
pub use error::InputError;
pub use secrets::parse_document;

use crate::plan::Plan;

/// Reads every plan in `text`. A plan has a name only if the text gives it one, as Terragrunt does.
pub fn read_plans(text: &str) -> Result<Vec<Plan>, InputError> {
    if text.trim().is_empty() {
        return Err(InputError::Empty);
    }
    // Plan text can quote JSON, and a log can hold a plan in both forms. Whole JSON plans win.
    let json = match wrapped::read(text) {
        Ok(plans) if !plans.is_empty() => return Ok(plans),
        Err(error) if error.is_about_a_plan() => return Err(error),
        other => other,
    };
    // The event stream quotes the "Plan:" line, and so looks like plan text that lacks its resources.
    let plans =
        text::read(text).map_err(|error| if error::is_event_stream(text) { InputError::EventStream } else { error })?;
    if plans.is_empty() { Err(json.err().unwrap_or_else(|| error::identify(text))) } else { Ok(plans) }
}
