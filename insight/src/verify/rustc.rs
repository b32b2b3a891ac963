//! Asking rustc, directly or through Cargo, for its errors and its hidden types.

use std::path::PathBuf;

use opaque_frontend::Project;
use opaque_project::{Behaviour, Invocation, LoadNotice};

use super::output::{Message, Output};
use crate::{Cancelled, OnProgress, Solver};

/// The attribute that makes rustc report each hidden type as an error, under each name it has had.
const DUMP_ATTRIBUTES: [&str; 2] = ["rustc_hidden_type_of_opaques", "rustc_dump_hidden_type_of_opaques"];

pub(super) struct Rustc<'a> {
    pub(super) project: &'a Project,
    /// One for each crate. Never empty.
    pub(super) invocations: Vec<Invocation>,
    pub(super) progress: &'a OnProgress,
}

pub(super) struct Report {
    pub(super) version: String,
    pub(super) errors: Vec<(Solver, Vec<Message>)>,
    /// The roots of the crates that Cargo had rustc check.
    pub(super) reached: Vec<PathBuf>,
    /// Each message is a type, at its opaque. None for a crate that the active solver rejects.
    pub(super) hidden_types: Vec<Message>,
}

pub(crate) enum Failure {
    Cancelled,
    Refused(LoadNotice),
}

impl From<Cancelled> for Failure {
    fn from(_: Cancelled) -> Self {
        Failure::Cancelled
    }
}

impl Rustc<'_> {
    pub(super) fn report(&self, solvers: &[Solver], active: Solver) -> Result<Report, Failure> {
        let mut errors: Vec<_> = solvers.iter().map(|&solver| (solver, Vec::new())).collect();
        let (mut hidden_types, mut reached) = (Vec::new(), Vec::new());
        for invocation in &self.invocations {
            for (solver, errors) in &mut errors {
                (self.progress)(&format!("asking rustc's {solver} solver"));
                let output = self.compile(invocation, *solver, &[])?;
                if output.errors.is_empty() && *solver == active {
                    (self.progress)("asking rustc for hidden types");
                    hidden_types.extend(self.dump(invocation, active)?);
                }
                // A dependency's error comes again with each crate that needs it, and a macro's with each use in it.
                for error in output.errors {
                    errors.extend((!errors.contains(&error)).then_some(error));
                }
                reached.extend(output.crates);
            }
        }
        Ok(Report {
            version: format!("rustc {}", self.invocations[0].toolchain.release),
            errors,
            reached,
            hidden_types,
        })
    }

    fn dump(&self, invocation: &Invocation, solver: Solver) -> Result<Vec<Message>, Failure> {
        if !invocation.toolchain.has(Behaviour::NextSolverFlag) {
            return Ok(Vec::new());
        }
        for attribute in DUMP_ATTRIBUTES {
            let flags = [
                "-Zcrate-attr=feature(rustc_attrs)",
                &format!("-Zcrate-attr={attribute}"),
                "-Zwrite-long-types-to-disk=no",
                "-Ztrim-diagnostic-paths=no",
            ];
            let messages = self.compile(invocation, solver, &flags)?.errors;
            if !messages.iter().any(|message| message.text.contains(attribute)) {
                return Ok(messages);
            }
        }
        Ok(Vec::new())
    }

    fn compile(&self, invocation: &Invocation, solver: Solver, flags: &[&str]) -> Result<Output, Failure> {
        let solver_flag = match (solver, invocation.toolchain.has(Behaviour::NextSolverFlag)) {
            (Solver::Old, true) => Some("-Znext-solver=coherence"),
            (Solver::Next, true) => Some("-Znext-solver=globally"),
            (Solver::Old, false) => None,
            (Solver::Next, false) => Some("-Ztrait-solver=next"),
        };
        self.run(invocation, &[solver_flag.as_slice(), flags, &["--cap-lints=allow"]].concat())
    }

    pub(super) fn run(&self, invocation: &Invocation, flags: &[&str]) -> Result<Output, Failure> {
        let refused = |message: String, help: &str| Failure::Refused(LoadNotice::error(message, help));
        let cannot_start = |error| refused(format!("cannot run the compiler: {error}"), "run `opaque-lsp doctor`");
        let command = invocation.command(flags);
        let output = self.project.run(command.map_err(cannot_start)?)?.map_err(cannot_start)?;
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|printed| String::from_utf8_lossy(printed));
        let printed = Output::read(&format!("{stdout}\n{stderr}"), &invocation.base());
        if printed.errors.is_empty() && !output.status.success() {
            let of_cargo = || stderr.lines().find(|line| line.contains("error")).or(stderr.lines().last());
            let cause = printed.placeless_error.as_deref().or_else(of_cargo).unwrap_or_default();
            let message = format!("the compiler failed before it could check the code: {cause}");
            return Err(refused(message, "make sure that `cargo check` works here"));
        }
        Ok(printed)
    }
}
