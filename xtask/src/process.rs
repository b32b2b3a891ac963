//! Runs other programs, with errors that name them.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

pub trait Run {
    /// All that the command printed, whatever its exit status.
    fn captured(&mut self) -> Result<Output>;

    /// The standard output of a command that must succeed.
    fn stdout_text(&mut self) -> Result<String>;
}

impl Run for Command {
    fn captured(&mut self) -> Result<Output> {
        self.output().with_context(|| format!("could not run `{}`", self.get_program().display()))
    }

    fn stdout_text(&mut self) -> Result<String> {
        let output = self.captured()?;
        ensure!(output.status.success(), "{self:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}
