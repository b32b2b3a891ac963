//! The property that, on generated programs, our verdicts and hidden types are rustc's.

use anyhow::{Context, Result, bail};
use opaque_fixtures::{Rules, Solver, generated_program};
use rayon::prelude::*;

use crate::fixtures::report;
use crate::product::Product;
use crate::rustc::Rustc;

const EDITION: u16 = 2024;

/// Compare opaque-lsp with rustc on generated programs, under both solvers
#[derive(clap::Args)]
pub struct Task {
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to try
    #[arg(long, default_value_t = 20)]
    count: u64,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let (product, rustc) = (Product::find()?, Rustc::for_rules(Rules::Current)?);
        let seeds = (self.seed..self.seed + self.count).into_par_iter();
        let outcome =
            |seed| compare(&generated_program(seed), &product, &rustc).with_context(|| format!("seed {seed}"));
        report(seeds.map(outcome).collect::<Vec<_>>())
    }
}

fn compare(program: &str, product: &Product, rustc: &Rustc) -> Result<()> {
    for solver in Solver::BOTH {
        let expected = rustc.judge_program(program, EDITION, solver)?.answers();
        let found = product.answers(program, EDITION, Rules::Current, solver)?;
        if let Some(difference) = expected.differences(&found).first() {
            bail!("{solver} solver: {difference}\n\n{program}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The next solver reveals an opaque inside its own function, so it accepts what is well typed once revealed.
    #[test]
    fn generated_programs_are_well_typed() {
        let rustc = Rustc::for_rules(Rules::Current).unwrap();
        (0..12).into_par_iter().for_each(|seed| {
            let program = generated_program(seed);
            let judgement = rustc.judge_program(&program, EDITION, Solver::Next).unwrap();
            assert!(judgement.errors.is_empty(), "{:?} in\n{program}", judgement.errors);
            assert_eq!(judgement.written_opaques().count(), program.matches("-> impl").count());
        });
    }
}
