//! Keeps text from a plan from acting as anything but text.

use std::borrow::Cow;

/// Writes out the characters that move a terminal's cursor, end a line, or reorder what is shown.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(acts) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if c == '\t' {
                "    ".into()
            } else if acts(c) {
                format!("\\u{:04x}", c as u32)
            } else {
                c.to_string()
            }
        })
        .collect::<String>()
        .into()
}

fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

/// A Markdown code span, inside which nothing is a mention, a link or HTML.
pub fn code(text: &str) -> String {
    let (text, ticks) = (printable(text), backticks(text, 1));
    let pad = if text.contains('`') || text.trim().is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced Markdown block that nothing inside it can close.
pub fn fence(language: &str, text: &str) -> String {
    let ticks = backticks(text, 3);
    let lines: Vec<_> = text.lines().map(printable).collect();
    format!("{ticks}{language}\n{}\n{ticks}\n", lines.join("\n"))
}

/// A sentence for Markdown: plain words stay as they are, and all else becomes code. Backslashes would not do,
/// since forges find mentions and links after they have removed them.
pub fn prose(text: &str) -> String {
    let (mut quoted, mut escaped) = (false, false);
    let words = text.split(|c| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c == ' ' && !quoted
    });
    let word = |word: &str| {
        let inner = word.trim_start_matches('(');
        let core = inner.trim_end_matches(['.', ',', ';', ':', ')', '?']);
        let is_word =
            core.starts_with(char::is_alphabetic) && core.chars().all(|c| c.is_alphabetic() || "'-".contains(c));
        let is_number = core.len() < 7 && core.bytes().all(|byte| byte.is_ascii_digit());
        if is_word || (is_number && !core.is_empty()) || core == "→" {
            word.into()
        } else if core.is_empty() {
            code(word)
        } else {
            format!("{}{}{}", &word[..word.len() - inner.len()], code(core), &inner[core.len()..])
        }
    };
    words.filter(|word| !word.is_empty()).map(word).collect::<Vec<String>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_puts_all_but_plain_words_in_code() {
        assert_eq!(
            prose(r#"Ask @team about a.b["x `y` #1"], see www.example.com (3 times)."#),
            r#"Ask `@team` about `` a.b["x `y` #1"] ``, see `www.example.com` (3 times)."#
        );
    }

    #[test]
    fn a_fence_outlasts_the_backticks_inside_it() {
        assert_eq!(fence("diff", "```\n\x1b[2J"), "````diff\n```\n\\u001b[2J\n````\n");
    }
}
