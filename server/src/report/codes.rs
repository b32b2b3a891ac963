//! The page on each code, for `--explain` and SARIF. They are the sections of one file of the manual.

use opaque_insight::lints;

const MANUAL: &str = include_str!("../../../docs/codes.md");
/// For the errors that rustc gives no code.
pub const WITHOUT_CODE: &str = "opaque";

pub struct Page {
    /// The codes that it is about, between commas.
    pub heading: &'static str,
    /// In Markdown.
    pub text: &'static str,
}

impl Page {
    pub fn all() -> impl Iterator<Item = Page> {
        let sections = MANUAL.split("\n## ").skip(1).filter_map(|section| section.split_once('\n'));
        sections.map(|(heading, text)| Page { heading: heading.trim(), text: text.trim() })
    }

    pub fn of(code: &str) -> Option<Page> {
        let code = lints::spelled(code);
        Page::all().find(|page| page.heading.split(", ").any(|it| it.eq_ignore_ascii_case(&code)))
    }

    /// Its first line, which is a sentence.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default()
    }

    /// What comes before the example, on one line.
    pub fn description(&self) -> String {
        Vec::from_iter(self.text.split("```").next().unwrap_or_default().split_whitespace()).join(" ")
    }
}

pub fn of_rustc(code: &str) -> Option<String> {
    code.strip_prefix('E')?.parse::<u16>().ok()?;
    Some(format!("https://doc.rust-lang.org/error_codes/{code}.html"))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn codes_in(path: &Path, found: &mut Vec<String>) {
        match path.read_dir() {
            Ok(entries) => entries.for_each(|entry| codes_in(&entry.unwrap().path(), found)),
            Err(_) => {
                let source = std::fs::read_to_string(path).unwrap();
                found.extend(source.split('"').filter(|it| of_rustc(it).is_some()).map(str::to_owned));
            }
        }
    }

    #[test]
    fn every_code_that_can_be_reported_has_a_page() {
        let mut codes = Vec::from_iter(lints::CODES.into_iter().chain([WITHOUT_CODE]).map(str::to_owned));
        for folder in ["../insight/src", "../typeck/src"] {
            codes_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut codes);
        }
        assert!(codes.contains(&"E0277".to_owned()));
        codes.retain(|code| Page::of(code).is_none_or(|page| !page.summary().ends_with('.')));
        assert_eq!(codes, [""; 0]);
    }
}
