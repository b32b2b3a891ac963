//! Times `check` of a whole project, beside `cargo check` and on one core.

use std::process::Command;

use anyhow::Result;

use super::site::{Site, Version};
use super::{Column, Measure, median_time, timed};
use crate::process::Run;
use crate::product::Product;

pub fn measure(site: &Site, product: &Product, runs: u32, column: &mut Column) -> Result<()> {
    site.save(Version::default())?;
    let on = |cores: &str| {
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", cores]).current_dir(&site.package);
        command
    };
    let ours = |cores: &str| on(cores).arg(&product.path).args(["check", "--workspace"]).stdout_text();
    let cargo = |task: &str| on("0,1").args(["cargo", task, "--workspace"]).env("CARGO_INCREMENTAL", "0").stdout_text();
    ours("0,1").and_then(|_| cargo("check"))?;

    let [on_two, on_one] = ["0,1", "0"].map(|cores| median_time(0..runs, |_| timed(|| ours(cores))));
    let of_cargo = median_time(0..runs, |_| cargo("clean").and_then(|_| timed(|| cargo("check"))))?;
    let on_two = on_two?;
    column.ours.extend([(Measure::Check, on_two), (Measure::CheckOnTwoCores, on_two)]);
    column.theirs.extend([(Measure::Check, of_cargo), (Measure::CheckOnTwoCores, on_one?)]);
    Ok(())
}
