//! The slips of a hand, made without regard to what the code means.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// A statement that has a line to itself.
const STATEMENT: &str = r"^[ \t]+[^\s/}][^\n{}]*;\n";

/// What to look for, and what to write for it. `STATEMENT` stands for that pattern.
const SLIPS: &[(&str, &str)] = &[
    (r"\.await\b", ""),
    (r"\);", ").await;"),
    (r"\b(async|move|mut) ", ""),
    (r"\basync ([{|])", "async move $1"),
    (r"&([a-z(])", "$1"),
    (r"&'\w+ ", "&"),
    (r"\.clone\(\)", ""),
    (r"\bBox::pin\(", "("),
    (r"\bArc\b", "std::rc::Rc"),
    (r"\b(Async)?Fn(Mut|Once)\b", "${1}Fn"),
    (r"\b(Async)?Fn\b", "${1}FnOnce"),
    (r" \+ (Send|Sync|Unpin|Clone|Copy|'\w+|use<[^>]*>)", ""),
    (r"(-> impl [^{;]*?) \{", "$1 + use<> {"),
    (r"(-> impl [^{;]*?) \{", "$1 + Send + 'static {"),
    ("STATEMENT", "$0$0"),
    ("(STATEMENT)(STATEMENT)", "$2$1"),
];

pub struct Slip {
    pub range: Range<usize>,
    pub text: String,
}

impl Slip {
    /// Each kind that the source allows is as likely as another.
    pub fn random(source: &str, random: &mut fastrand::Rng) -> Option<Slip> {
        static PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
            let compile = |pattern: &str| Regex::new(&format!("(?m){}", pattern.replace("STATEMENT", STATEMENT)));
            SLIPS.iter().map(|&(pattern, instead)| (compile(pattern).expect("it is valid"), instead)).collect()
        });
        let of_kind = |(pattern, instead): &(Regex, &str)| {
            let slips = pattern.captures_iter(source).filter_map(|found| {
                let (range, mut text) = (found.get(0)?.range(), String::new());
                found.expand(instead, &mut text);
                let line = source[..range.start].rsplit('\n').next()?;
                (!line.contains("//")).then_some(Slip { range, text })
            });
            random.choice(Vec::from_iter(slips))
        };
        let offered = Vec::from_iter(PATTERNS.iter().filter_map(of_kind));
        random.choice(offered)
    }

    pub fn applied(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }
}
