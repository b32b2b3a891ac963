//! `-A`, `-W` and `-D`, of which the last that names a code wins.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use opaque_insight::lints::{self, Level, Levels, UNKNOWN_LINT, WARNINGS};
use opaque_insight::{Notice, Severity};

use super::outcome::show_notices;

const FLAGS: [(&str, char, Level, &str); 3] = [
    ("allow", 'A', Level::Allow, "Do not report this code"),
    ("warn", 'W', Level::Warn, "Make a warning of this code"),
    ("deny", 'D', Level::Deny, "Make an error of this code, or with `warnings` of every warning"),
];

/// clap's derive would lose the order between the three.
pub struct LevelFlags(Vec<(String, Level)>);

impl LevelFlags {
    /// `denied` are the codes that other flags make errors of.
    pub fn after<'a>(&self, denied: impl IntoIterator<Item = &'a str>) -> Levels {
        let mut levels = Levels::default();
        denied.into_iter().for_each(|code| levels.set(code, Level::Deny));
        self.0.iter().for_each(|(name, level)| levels.set(name, *level));
        levels
    }

    /// A name in a flag has no place, so it is told on standard error. Returns whether it is an error.
    pub fn tell_unknown_names(&self) -> bool {
        let levels = self.after([]);
        let level = |name: &str| levels.of(|it| it == name).filter(|&it| it != Level::Warn);
        let severity = match level(UNKNOWN_LINT).or(level(WARNINGS)) {
            Some(Level::Allow) => return false,
            Some(_) => Severity::Error,
            None => Severity::Warning,
        };
        let notice = |name| {
            let message = format!("{UNKNOWN_LINT}: {}", lints::unknown(name));
            Notice { severity, message, help: None, span: None }
        };
        let notices = Vec::from_iter(levels.unknown_names().map(notice));
        show_notices(&notices);
        severity == Severity::Error && !notices.is_empty()
    }
}

impl FromArgMatches for LevelFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for (id, _, level, _) in FLAGS {
            let (indices, names) = (matches.indices_of(id), matches.get_many::<String>(id));
            let placed = indices.into_iter().flatten().zip(names.into_iter().flatten());
            given.extend(placed.map(|(index, name)| (index, (name.clone(), level))));
        }
        given.sort_by_key(|it| it.0);
        Ok(LevelFlags(given.into_iter().map(|it| it.1).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for LevelFlags {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(id, letter, _, help)| {
            Arg::new(id).long(id).short(letter).value_name("CODE").action(ArgAction::Append).help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
