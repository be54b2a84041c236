//! Finds plan JSON among whatever surrounds it: several plans, command echoes, quotes, prefixes and warnings.

use super::log::{Prefix, is_echo, plain};
use super::{InputError, json};
use crate::plan::Plan;

/// A plan starts with one of these keys, in the engine's order or sorted.
const FIRST_KEYS: [&str; 14] = [
    "format_version",
    "plan_format_version",
    "terraform_version",
    "resource_changes",
    "resource_drift",
    "planned_values",
    "output_changes",
    "prior_state",
    "configuration",
    "applyable",
    "action_invocations",
    "checks",
    "complete",
    "provider_format_version",
];

/// Every JSON plan in `text`. Empty when nothing in it looks like JSON of Terraform's.
pub fn read(text: &str) -> Result<Vec<Plan>, InputError> {
    // Most input is exactly one plan, and takes this path without being searched or copied.
    let whole = text.trim_start().starts_with('{').then(|| json::read(text));
    let whole = match whole {
        Some(Ok((plan, end))) if text[end..].trim().is_empty() => return Ok(vec![plan]),
        other => other.and_then(Result::err),
    };
    let coloured = text.contains('\x1b').then(|| text.lines().map(plain).collect::<Vec<_>>().join("\n"));
    let mut search = Search::default();
    search.scan(coloured.as_deref().unwrap_or(text), true)?;
    if search.plans.is_empty() && !search.echoes.is_empty() {
        search.plans.push(search.echoes.swap_remove(0));
    }
    match search.refusal.or(whole) {
        Some(error) if search.plans.is_empty() => Err(error),
        _ => Ok(search.plans),
    }
}

#[derive(Default)]
struct Search {
    plans: Vec<Plan>,
    /// Copies that a wrapper logged for debugging. They count only when the plan itself is absent.
    echoes: Vec<Plan>,
    refusal: Option<InputError>,
}

impl Search {
    fn scan(&mut self, text: &str, unquote: bool) -> Result<(), InputError> {
        let (mut from, mut line_start, mut in_array) = (0, 0, false);
        while let Some(at) = text[from..].find('{').map(|found| from + found) {
            line_start = text[from..at].rfind('\n').map_or(line_start, |newline| from + newline + 1);
            // Text before an earlier plan on this line is not a prefix of this one.
            let lead = if at - line_start <= 400 { &text[line_start..at] } else { "" };
            from = at + 1;
            if unquote && let Some((inner, end)) = quoted_plan(text, at) {
                self.scan(&inner, false)?;
                from = end;
                continue;
            }
            let prefix = Prefix::learn(lead.trim_end().trim_end_matches(['[', '\'', '"', ',', '`']));
            if !starts_plan(&text[at + 1..], &prefix) {
                continue;
            }
            let echo = is_echo(lead);
            let unit = prefix.strip(lead).map_or("", |(unit, _)| unit);
            match read_at(text, at, &prefix, unit) {
                Ok((plan, end)) => {
                    in_array |= text[..at].trim_end().strip_suffix('[').is_some_and(|before| before.trim().is_empty());
                    (if echo { &mut self.echoes } else { &mut self.plans }).push(Plan { name: unit.into(), ..plan });
                    from = end;
                }
                Err(error) if error.is_about_a_plan() && !echo => return Err(error),
                Err(error) => {
                    self.refusal.get_or_insert(error);
                    from = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
                }
            }
        }
        let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default().trim_start();
        let cut_in_first_key = last_line.starts_with('{') && "{\"format_version\"".starts_with(last_line);
        if (in_array && !text.trim_end().ends_with(']')) || (cut_in_first_key && !self.plans.is_empty()) {
            return Err(InputError::Truncated("the list of plans stops before its end".into()));
        }
        Ok(())
    }
}

/// Whether the first key after a brace is a plan's.
fn starts_plan(after_brace: &str, prefix: &Prefix) -> bool {
    let head = &after_brace[..after_brace.floor_char_boundary(2000)];
    let mut lines = head.lines();
    let same_line = lines.next().unwrap_or_default().trim_start();
    let next_lines = lines.take(8).map(|line| prefix.strip(line).map_or(line, |(_, rest)| rest).trim_start());
    let first = if same_line.is_empty() {
        next_lines.into_iter().find(|line| line.starts_with(['"', '}']))
    } else {
        Some(same_line)
    };
    let key = first.and_then(|line| line.strip_prefix('"')?.split_once('"'));
    key.is_some_and(|(key, rest)| FIRST_KEYS.contains(&key) && (rest.is_empty() || rest.trim_start().starts_with(':')))
}

/// A plan that was encoded as a JSON string, as structured loggers and `jq` without `-r` do.
fn quoted_plan(text: &str, brace: usize) -> Option<(String, usize)> {
    let head = text[brace + 1..].trim_start_matches(['\\', 'n', 'r', ' ']);
    let escaped = text[..text.len() - head.len()].ends_with('\\');
    if !(escaped && text[..brace].ends_with('"') && head.starts_with("\"format_version\\\"")) {
        return None;
    }
    let mut strings = serde_json::Deserializer::from_str(&text[brace - 1..]).into_iter::<String>();
    Some((strings.next()?.ok()?, brace - 1 + strings.byte_offset()))
}

/// Reads the plan that starts at `at`, and says where to go on searching.
fn read_at(text: &str, at: usize, prefix: &Prefix, unit: &str) -> Result<(Plan, usize), InputError> {
    let error = match json::read(&text[at..]) {
        Ok((plan, length)) => return Ok((plan, at + length)),
        Err(error @ (InputError::Damaged { .. } | InputError::NotJson { .. })) => error,
        Err(error) => return Err(error),
    };
    // Lines are joined without breaks, which also mends one long line that a viewer has wrapped.
    let pretty = text[at + 1..].trim_start_matches([' ', '\r']).starts_with('\n');
    let (mut joined, mut ends, mut end) = (String::new(), Vec::new(), at);
    for line in text[at..].split_inclusive('\n') {
        let own = if end == at { Some((unit, line)) } else { prefix.strip(line).or((!pretty).then_some((unit, line))) };
        end += line.len();
        let Some((_, content)) = own.filter(|(owner, _)| *owner == unit) else { continue };
        let content = content.trim_end_matches(['\n', '\r']);
        if if pretty { is_pretty_json(content.trim()) } else { !is_chatter(content) } {
            joined.push_str(content);
            ends.push((joined.len(), end));
        }
        if pretty && content.starts_with('}') && prefix.strip(line).is_some() && is_balanced(&joined) {
            break;
        }
    }
    match json::read(&joined) {
        // Interleaved units have plans that start inside this one, so the search goes on from its first line.
        Ok((plan, _)) if !unit.is_empty() && pretty => Ok((plan, at + 1)),
        Ok((plan, length)) => {
            Ok((plan, ends.iter().find(|(joined, _)| *joined >= length).map_or(end, |(_, end)| *end)))
        }
        Err(truncated @ InputError::Truncated(_)) => Err(truncated),
        Err(_) => Err(placed(error, text, at)),
    }
}

fn is_balanced(json: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok()
}

fn is_pretty_json(line: &str) -> bool {
    let bare = line.trim_end_matches(',');
    line.starts_with('"')
        || (!bare.is_empty() && bare.chars().all(|c| "{}[] ',".contains(c)))
        || matches!(bare, "true" | "false" | "null")
        || bare.parse::<f64>().is_ok_and(f64::is_finite)
}

/// A whole line that another stream wrote into the middle of a wrapped plan.
fn is_chatter(line: &str) -> bool {
    let starts = ["::", "##[", "Warning: ", "[WARN", "WARN", "╷", "│", "╵", "```"];
    starts.iter().any(|start| line.starts_with(start)) && !line.contains("\":")
}

/// Moves an error's position from the plan's start to the input's, and sees a cut where a line ends mid-plan.
fn placed(error: InputError, text: &str, at: usize) -> InputError {
    let (InputError::Damaged { line, column, cause } | InputError::NotJson { line, column, cause }) = error else {
        return error;
    };
    let compact = !text[at + 1..].starts_with(['\n', '\r', ' ']);
    let before = text[..at].matches('\n').count();
    if compact && line > 1 {
        return InputError::Truncated(format!("its JSON stops at the end of line {}", before + 1));
    }
    let indent = if line == 1 { at - text[..at].rfind('\n').map_or(0, |newline| newline + 1) } else { 0 };
    InputError::Damaged { line: line + before, column: column + indent, cause }
}
