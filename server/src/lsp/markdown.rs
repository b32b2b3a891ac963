//! Markdown in which users' text stays text.

use tower_lsp::lsp_types::Url;

/// Plain text with code between backticks.
pub fn prose(text: &str) -> String {
    let pieces: Vec<&str> = text.split('`').collect();
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => escape(piece),
        _ if index + 1 == pieces.len() => escape(&format!("`{piece}")),
        _ => code(piece),
    };
    pieces.iter().enumerate().map(piece).collect()
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for char in text.chars() {
        if "\\`*_[]<>&#|~$".contains(char) {
            escaped.push('\\');
        }
        escaped.push(if char.is_control() { ' ' } else { char });
    }
    escaped
}

pub fn code(code: &str) -> String {
    let code = code.replace(['\r', '\n'], " ");
    match longest_backtick_run(&code) {
        0 if code.is_empty() => code,
        0 => format!("`{code}`"),
        run => format!("{0} {code} {0}", "`".repeat(run + 1)),
    }
}

pub fn rust_block(code: &str) -> String {
    format!("{0}rust\n{code}\n{0}", "`".repeat((longest_backtick_run(code) + 1).max(3)))
}

/// `label` is Markdown already. `line` counts from 1.
pub fn link(label: &str, file: &Url, line: u32) -> String {
    let target = file.as_str().replace('(', "%28").replace(')', "%29").replace(' ', "%20");
    format!("[{label}]({target}#L{line})")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|char| char != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_escaped_outside_its_code() {
        assert_eq!(prose("`Vec<T>` in <b>[a](b)</b> *c*"), r"`Vec<T>` in \<b\>\[a\](b)\</b\> \*c\*");
        assert_eq!(prose("a lone ` <i>\n# b"), r"a lone \` \<i\> \# b");
    }

    #[test]
    fn backticks_cannot_end_code_early() {
        assert_eq!(code("Tag<'`'>"), "`` Tag<'`'> ``");
        assert_eq!(rust_block("{closure@```.rs}"), "````rust\n{closure@```.rs}\n````");
    }

    #[test]
    fn parentheses_cannot_end_a_link_early() {
        let file = Url::parse("file:///copy (2)/a.rs").unwrap();
        assert_eq!(link("a", &file, 3), "[a](file:///copy%20%282%29/a.rs#L3)");
    }
}
