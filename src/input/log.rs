//! Removes what terminals, log viewers and wrappers add to each line.

use std::borrow::Cow;

/// The line without colour codes, a carriage return, or the non-breaking spaces that web pages put in.
pub fn plain(line: &str) -> Cow<'_, str> {
    let line = line.trim_end_matches('\r');
    // Some viewers drop the escape character, or show a stand-in for it, and keep the rest of the code.
    let orphaned = line.contains("[0m");
    if !orphaned && !line.contains(['\x1b', '\u{a0}', '\u{feff}']) {
        return Cow::Borrowed(line);
    }
    let mut out = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(c) = rest.chars().next() {
        let escape = ["\x1b[", "␛[", "^[[", "←[", "\u{fffd}["].iter().find_map(|start| rest.strip_prefix(start));
        let code = escape.or_else(|| rest.strip_prefix('[').filter(|_| orphaned && !line.contains('\x1b')));
        let end = code.map(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';' || c == '?'));
        let finals = |c: char| if escape.is_some() { c.is_ascii_alphabetic() } else { c == 'm' && code != end };
        if let Some(after) = end.and_then(|end| end.strip_prefix(finals)) {
            rest = after;
            continue;
        }
        match c {
            '\u{a0}' => out.push(' '),
            '\x1b' | '\u{feff}' => {}
            _ => out.push(c),
        }
        rest = &rest[c.len_utf8()..];
    }
    Cow::Owned(out)
}

/// Whether this is a copy of a command's output that a CI wrapper logged for debugging.
pub fn is_echo(text: &str) -> bool {
    ["::debug::", "##[debug]", "::set-output", "stdout="].iter().any(|mark| text.contains(mark))
}

/// The shape of what stands in front of every line, learnt from one line whose real start is known.
#[derive(Debug, Default, PartialEq)]
pub struct Prefix(Vec<Part>);

#[derive(Debug, PartialEq)]
enum Part {
    Digits,
    Spaces,
    Tab,
    /// `[anything]`, where Terragrunt names the unit.
    Bracket,
    Level,
    Char(char),
}

const LEVELS: [&str; 8] = ["STDOUT", "STDERR", "INFO", "WARNING", "WARN", "ERROR", "DEBUG", "TRACE"];

impl Prefix {
    pub fn learn(sample: &str) -> Self {
        let (mut parts, mut rest) = (Vec::new(), sample.trim());
        while let Some(c) = rest.chars().next() {
            let kinds = [Part::Digits, Part::Tab, Part::Spaces, Part::Bracket, Part::Level];
            let part = kinds.into_iter().find(|part| part.skip(rest).is_some()).unwrap_or(Part::Char(c));
            rest = part.skip(rest).unwrap_or_default();
            parts.push(part);
        }
        Self(parts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names_unit(&self) -> bool {
        self.0.contains(&Part::Tab) || self.0.contains(&Part::Bracket)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The unit that the prefix names, if any, and the rest of the line. `None` for a line of another shape.
    pub fn strip<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        if self.is_empty() {
            return Some(("", line));
        }
        // `gh run view --log` starts each line with its job and a tab.
        let has_job = self.0.contains(&Part::Tab) && self.0.first() != Some(&Part::Digits);
        let (mut unit, mut rest) = (line.split('\t').next().filter(|_| has_job).unwrap_or_default(), line.trim_start());
        for part in &self.0 {
            let after = part.skip(rest)?;
            if *part == Part::Bracket {
                let inside = &rest[1..rest.len() - after.len() - 1];
                let is_time = inside.trim_start().starts_with(|c: char| c.is_ascii_digit())
                    && !inside.contains(|c: char| c.is_lowercase() && c != 's' && c != 'm');
                let is_label = LEVELS
                    .iter()
                    .chain(&["command", "terragrunt"])
                    .any(|word| word.eq_ignore_ascii_case(inside.trim()));
                unit = if is_time || is_label || inside.matches(':').count() > 1 { unit } else { inside };
            }
            rest = after;
        }
        Some((unit, rest.strip_prefix([' ', '\t']).unwrap_or(rest)))
    }
}

impl Part {
    fn skip<'a>(&self, text: &'a str) -> Option<&'a str> {
        let run = |test: fn(char) -> bool| text.starts_with(test).then(|| text.trim_start_matches(test));
        match self {
            Self::Digits => run(|c| c.is_ascii_digit()),
            Self::Tab => text.strip_prefix('\t'),
            Self::Spaces => run(char::is_whitespace),
            Self::Bracket => text.strip_prefix('[')?.split_once(']').map(|(_, rest)| rest),
            Self::Level => LEVELS.iter().find_map(|level| text.strip_prefix(level)),
            Self::Char(c) => text.strip_prefix(*c),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_codes_go_with_or_without_their_escape() {
        assert_eq!(plain("\x1b[1m  # a.b\x1b[0m will\r"), "  # a.b will");
        assert_eq!(plain("[1m  # a.b[0][0m will"), "  # a.b[0] will");
        assert_eq!(plain("x = \"[5m]\""), "x = \"[5m]\"");
    }

    #[test]
    fn a_prefix_matches_other_times_and_units() {
        let prefix = Prefix::learn("09:14:07.123 STDOUT [net] terraform: ");
        assert_eq!(prefix.strip("10:00:00.9 STDERR [10-db] terraform:   + x"), Some(("10-db", "  + x")));
        assert_eq!(prefix.strip("10:00:00.9 INFO  The stack runs"), None);
        assert_eq!(Prefix::learn("[2026-01-01T00:00:00Z]").strip("[2026-01-01T00:00:09Z] }"), Some(("", "}")));
    }
}
