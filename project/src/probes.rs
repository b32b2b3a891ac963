//! Finds out how a rustc behaves by compiling the programs in `project/probes`. Its release does not tell: defaults
//! differ between channels and dates, and flags change them.

use std::fs;
use std::path::Path;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use opaque_rules::{BorrowChecker, Compiler, RuleSet, Rules, Solver};

use crate::query::Rustc;
use crate::{Cancelled, LoadNotice, complaint, process};

#[derive(Clone, Copy, Hash)]
struct Program {
    name: &'static str,
    source: &'static str,
}

macro_rules! program {
    ($name:literal) => {
        Program { name: $name, source: include_str!(concat!("../probes/", $name, ".rs")) }
    };
}

const SOUND: Program = program!("sound");
const DANGLING: Program = program!("dangling");
const CONDITIONAL_RETURN: Program = program!("conditional_return");
const CONDITIONAL_CURSOR: Program = program!("conditional_cursor");
const NEVER_FALLBACK: Program = program!("never_fallback");

/// A program that compiles under some of the [`Rules`] only.
struct Probe {
    program: Program,
    is_accepted: fn(Rules) -> bool,
    /// Completes "it differs in …".
    subject: &'static str,
}

const OF_RECURSION: [Probe; 9] = [
    Probe {
        program: program!("goal_defines_opaque"),
        is_accepted: Rules::defers_alias_relate,
        subject: "whether a bound sees the hidden type of a recursive call",
    },
    Probe {
        program: program!("field_of_hidden_type"),
        is_accepted: Rules::always_normalizes_opaques,
        subject: "whether a recursive call has the fields and methods of the hidden type",
    },
    Probe {
        program: program!("method_of_bound"),
        is_accepted: |rules| rules.replaces_opaques_eagerly() || rules.always_normalizes_opaques(),
        subject: "whether a recursive call has the methods of the opaque's bounds",
    },
    Probe {
        program: program!("non_defining_use"),
        is_accepted: Rules::allows_non_defining_uses,
        subject: "whether a recursive call may have other generic arguments",
    },
    Probe {
        program: program!("only_recursion"),
        is_accepted: Rules::undefined_return_opaque_is_unit,
        subject: "what an opaque is that only recursion defines",
    },
    Probe {
        program: program!("receiver_defines_opaque"),
        is_accepted: Rules::matching_signatures_defines_opaques,
        subject: "whether a method's receiver defines an opaque",
    },
    Probe {
        program: program!("call_with_own_lifetime"),
        is_accepted: Rules::relates_uses_that_differ_in_lifetimes,
        subject: "whether a recursive call may have other lifetimes",
    },
    Probe {
        program: program!("field_of_borrowing_call"),
        is_accepted: |rules| !rules.distinguishes_calls(),
        subject: "when a recursive call that borrows is known to give the hidden type",
    },
    Probe {
        program: program!("auto_trait_in_defining_scope"),
        is_accepted: |rules| {
            !rules.auto_trait_in_defining_scope_is_ambiguous() && !rules.leaks_read_type_of_in_defining_scope()
        },
        subject: "whether an opaque has auto traits inside its defining scope",
    },
];

const OF_ALIASES: [Probe; 6] = [
    Probe {
        program: program!("alias_definition"),
        is_accepted: |rules| !rules.module_is_defining_scope(),
        subject: "how an alias is defined",
    },
    Probe {
        program: program!("alias_without_attribute"),
        is_accepted: Rules::module_is_defining_scope,
        subject: "which items may define an alias",
    },
    Probe {
        program: program!("idle_definer"),
        is_accepted: |rules| !rules.definers_must_constrain(),
        subject: "whether an item that may define an alias must do so",
    },
    Probe {
        program: program!("diverging_definer"),
        is_accepted: Rules::fallback_defines_aliases,
        subject: "whether a body that never returns defines an alias",
    },
    Probe {
        program: program!("sibling_aliases"),
        is_accepted: |rules| !rules.rejects_sibling_opaques(),
        subject: "whether one alias may hide another of its scope",
    },
    Probe {
        program: program!("permuted_lifetimes"),
        is_accepted: Rules::distinguishes_permuted_lifetimes,
        subject: "whether defining uses may differ in their lifetimes",
    },
];

/// The names of the programs that a compiler rejected.
struct Verdicts(Vec<String>);

impl Verdicts {
    fn accepts(&self, program: Program) -> bool {
        self.0.iter().all(|rejected| rejected != program.name)
    }

    /// The subjects in which the compiler departs from one of our solvers.
    fn differences(&self, probes: &[Probe], solver: Solver) -> Vec<&'static str> {
        let rules = Rules { solver, set: RuleSet::Current };
        let differing = probes.iter().filter(|probe| self.accepts(probe.program) != (probe.is_accepted)(rules));
        differing.map(|probe| probe.subject).collect()
    }
}

impl Rustc<'_> {
    /// If it cannot be found out, the default stands in, with a notice.
    pub(crate) fn behaviour(&self) -> Result<(Compiler, Option<LoadNotice>), Cancelled> {
        let programs = OF_RECURSION.iter().map(|probe| probe.program);
        let programs = programs.chain([CONDITIONAL_RETURN, CONDITIONAL_CURSOR, NEVER_FALLBACK]);
        let verdicts = match self.compile("", programs)? {
            Ok(verdicts) => verdicts,
            Err(why) => {
                let release = RuleSet::Current.rustc_version();
                let message = format!("rustc is taken to behave as {release} does, since it could not be asked: {why}");
                let help = "check `RUSTFLAGS`, and that rustc can compile a library for this machine";
                return Ok((Compiler::default(), Some(LoadNotice::warning(message, help))));
            }
        };
        let [old, next] = Solver::BOTH.map(|solver| verdicts.differences(&OF_RECURSION, solver));
        let (solver, differences) = if next.len() < old.len() { (Solver::Next, next) } else { (Solver::Old, old) };
        let compiler = Compiler {
            solver,
            borrow_checker: match (verdicts.accepts(CONDITIONAL_RETURN), verdicts.accepts(CONDITIONAL_CURSOR)) {
                (false, false) => BorrowChecker::Nll,
                (true, false) => BorrowChecker::Polonius,
                (_, true) => BorrowChecker::Unknown,
            },
            always_falls_back_to_never: !verdicts.accepts(NEVER_FALLBACK),
            differs_in_recursion: differences.first().copied(),
            differs_in_aliases: self.difference_in_aliases(solver)?,
        };
        Ok((compiler, None))
    }

    /// A stable compiler has no rules for them to differ in.
    fn difference_in_aliases(&self, solver: Solver) -> Result<Option<&'static str>, Cancelled> {
        if !self.takes_unstable_flags() {
            return Ok(None);
        }
        let programs = OF_ALIASES.iter().map(|probe| probe.program);
        Ok(match self.compile("#![feature(type_alias_impl_trait)]", programs)? {
            Ok(verdicts) => verdicts.differences(&OF_ALIASES, solver).first().copied(),
            Err(_) => Some(OF_ALIASES[0].subject),
        })
    }

    /// All in one run, each as a module.
    fn compile(
        &self,
        attributes: &str,
        programs: impl Iterator<Item = Program>,
    ) -> Result<Result<Verdicts, String>, Cancelled> {
        let programs = Vec::from_iter(programs.chain([SOUND, DANGLING]));
        let rejected = self.cached((attributes, &programs), || {
            let folder = match write_crate(attributes, &programs) {
                Ok(folder) => folder,
                Err(error) => return Ok(Err(format!("cannot write to the temporary folder: {error}"))),
            };
            let mut command = self.command(self.toolchain.has_std_for(self.triple));
            command.args(["--edition=2021", "--crate-type=lib", "--emit=metadata", "--error-format=json"]);
            command.args(["--cap-lints=allow", "--out-dir"]).arg(folder.path()).arg(folder.path().join("lib.rs"));
            let output = match process::run(command, self.cancel)? {
                Ok(output) => output,
                Err(error) => return Ok(Err(error.to_string())),
            };
            let errors = errors_in(&output.stderr);
            let verdicts = Verdicts(errors.iter().filter_map(program_of).collect());
            // An error stands in one of the programs, and a crash or a bad flag in none.
            let is_complete = output.status.code() == Some(1) && verdicts.accepts(SOUND) && !verdicts.accepts(DANGLING);
            let why = || errors.first().map_or_else(|| complaint::of(&output), |error| error.message.clone());
            Ok(if is_complete { Ok(verdicts.0) } else { Err(why()) })
        })?;
        Ok(rejected.map(Verdicts))
    }
}

fn write_crate(attributes: &str, programs: &[Program]) -> std::io::Result<tempfile::TempDir> {
    let (folder, mut root) = (tempfile::tempdir()?, format!("#![no_std]\n{attributes}\nextern crate alloc;\n"));
    for Program { name, source } in programs {
        fs::write(folder.path().join(format!("{name}.rs")), source)?;
        root += &format!("pub mod {name};\n");
    }
    fs::write(folder.path().join("lib.rs"), root)?;
    Ok(folder)
}

fn errors_in(printed: &[u8]) -> Vec<Diagnostic> {
    let printed = String::from_utf8_lossy(printed);
    let diagnostics = printed.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    diagnostics.filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error).collect()
}

fn program_of(error: &Diagnostic) -> Option<String> {
    let span = error.spans.iter().find(|span| span.is_primary)?;
    Some(Path::new(&span.file_name).file_stem()?.to_str()?.to_owned())
}
