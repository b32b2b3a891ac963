//! What ten times the opaques, impls or lines costs.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;

use super::median_time;
use crate::client::{Client, Position, Server};
use crate::product::Product;
use crate::table::{print_head, print_row};

const SIZES: [usize; 3] = [100, 1_000, 10_000];

/// Every program ends with this, and is asked about it.
const LAST_FUNCTION: &str = "pub fn last() -> impl Sized { std::iter::once(0u8) }\n";

/// Something to have many of, and the code for one of them.
struct Series {
    name: &'static str,
    prelude: &'static str,
    item: fn(usize) -> String,
}

const SERIES: [Series; 3] = [
    Series {
        name: "opaques",
        prelude: "",
        item: |n| format!("pub fn f{n}() -> impl Iterator<Item = u32> {{ (0..{n}).map(|x| x + 1) }}\n"),
    },
    Series {
        name: "impls",
        prelude: "pub trait Shape {}\npub fn shape() -> impl Shape { S0 }\n",
        item: |n| format!("pub struct S{n}; impl Shape for S{n} {{}}\n"),
    },
    Series { name: "lines", prelude: "", item: |n| format!("pub fn f{n}(x: u32) -> u32 {{ x + {n} }}\n") },
];

/// Times a start, a hover and the lenses of the whole file. The embedded std keeps the fixed cost from hiding the rest.
pub fn run(product: &Product, starts: u32) -> Result<()> {
    let settings = json!({ "std": { "embedded": true }, "cache": { "enable": false } });
    let server = Server { program: product.path.clone(), settings };
    print_head(&["size", "time (ms)", "growth", "peak memory (MiB)", "growth"]);
    for series in SERIES {
        let mut previous = None;
        for size in SIZES {
            let (time, memory) = measure(&server, &series.program(size), starts)?;
            let growth = |now: f64, before: Option<f64>| {
                before.map_or_else(String::new, |before| format!("{:.1}x", now / before))
            };
            let (time_before, memory_before) = previous.replace((time, memory)).unzip();
            print_row(&[
                format!("{size} {}", series.name),
                format!("{time:.0}"),
                growth(time, time_before),
                format!("{memory:.0}"),
                growth(memory, memory_before),
            ]);
        }
    }
    Ok(())
}

fn measure(server: &Server, program: &str, starts: u32) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("program.rs");
    std::fs::write(&file, program)?;
    let last_opaque = Position::at(program, program.rfind("impl").expect("the last function has an opaque"));
    let opaques = program.matches("-> impl").count();

    let mut peak_memory = 0.0;
    let time = median_time(0..starts, |_| {
        let start = Instant::now();
        let mut client = Client::start(server, folder.path(), &file)?;
        client.hover_until(last_opaque, "Once")?;
        let lenses = client.count_lenses()?;
        let elapsed = start.elapsed();
        ensure!(lenses == opaques, "{opaques} opaques got {lenses} lenses");
        peak_memory = client.process().peak_memory()?.max(peak_memory);
        client.stop().map(|()| elapsed)
    })?;
    Ok((time, peak_memory))
}

impl Series {
    fn program(&self, size: usize) -> String {
        [self.prelude, &(0..size).map(self.item).collect::<String>(), LAST_FUNCTION].concat()
    }
}

#[cfg(test)]
mod tests {
    use opaque_fixtures::{Rules, Solver};

    use super::*;
    use crate::rustc::Rustc;

    #[test]
    fn the_programs_compile() {
        let rustc = Rustc::for_rules(Rules::Current).unwrap();
        for series in SERIES {
            let errors = rustc.judge_program(&series.program(3), 2024, Solver::Old).unwrap().errors;
            assert!(errors.is_empty(), "{}: {errors:?}", series.name);
        }
    }
}
