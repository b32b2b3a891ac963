//! The property that, on generated programs, our verdicts and hidden types are rustc's.

use anyhow::{Context, Result};
use opaque_fixtures::{Rules, Solver, generated_program};
use rayon::prelude::*;

use crate::fixtures::{agree, report};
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
        let texts: Vec<String> = (self.seed..self.seed + self.count).map(generated_program).collect();
        let programs: Vec<_> = texts.iter().map(|text| (text.as_str(), EDITION)).collect();
        let [old, next] = Solver::BOTH.map(|solver| product.answers(&programs, Rules::Current, solver));
        let outcome = |(index, (text, (old, next))): (usize, (&String, _))| {
            let [of_old, of_next] = Solver::BOTH.map(|solver| rustc.judge_program(text, EDITION, solver));
            let agreed = agree([&of_old?.answers(), &of_next?.answers()], [old, next]);
            agreed.with_context(|| format!("seed {}\n{text}\n", self.seed + index as u64))
        };
        report(texts.par_iter().zip(old?.into_par_iter().zip(next?)).enumerate().map(outcome).collect::<Vec<_>>())
    }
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
