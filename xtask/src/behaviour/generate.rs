//! Seeded async bodies with guards, permits, early returns and loops. Each compiles once its bound is lifted.

use fastrand::Rng;

const PERMITS: [&str; 7] = [
    "Loud(#)",
    "opaque(#)",
    "Wrapper(Loud(#))",
    "closure(#)",
    "(#, Loud(#))",
    "Some(Box::new(Loud(#)) as Box<dyn Send>)",
    "std::sync::Arc::new(Loud(#))",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Guard,
    Permit,
    Number,
    Rc,
}

struct Generator {
    rng: Rng,
    text: String,
    /// The variables in scope that still have their value, each with the depth of its block.
    variables: Vec<(Kind, String, usize)>,
    depth: usize,
    /// The depth of the innermost loop's body.
    in_loop: Option<usize>,
    numbers: u32,
    locks: u32,
}

/// A module with a function `start`, that depends on `seed` alone.
pub fn program(seed: u64) -> String {
    let (rng, text) = (Rng::with_seed(seed), "use crate::prelude::*;\n\n".to_owned());
    let mut generator = Generator { rng, text, variables: Vec::new(), depth: 0, in_loop: None, numbers: 0, locks: 0 };
    match generator.rng.u32(..8) {
        0 => generator.detached_task(),
        1 => generator.trait_method(),
        _ => generator.guarded_function(),
    }
    generator.text
}

impl Generator {
    /// Its future is not `Send` if it holds a guard at an await.
    fn guarded_function(&mut self) {
        self.nest("async fn job() -> Option<()> {", |this| {
            (0..this.rng.u32(..3)).for_each(|_| this.statement());
            if this.rng.u32(..5) > 0 {
                this.guard();
            }
            (0..this.rng.u32(..4)).for_each(|_| this.statement());
            this.suspension();
            (0..this.rng.u32(..3)).for_each(|_| this.statement());
            this.line("Some(())");
        });
        self.line("pub fn start() { run(job()) }");
    }

    /// Its future borrows, and must be `'static`.
    fn detached_task(&mut self) {
        self.nest("pub fn start() {", |this| {
            (0..this.rng.u32(1..4)).for_each(|_| if this.rng.bool() { this.permit() } else { this.number() });
            this.nest("detach(async {", |this| {
                (0..this.rng.u32(1..4)).for_each(|_| this.touch());
                this.line("pause(#).await;");
            });
            this.line(");");
            (0..this.rng.u32(..2)).for_each(|_| this.touch());
        });
    }

    /// Its trait does not promise `Send`.
    fn trait_method(&mut self) {
        let (mut params, mut arguments) = (String::new(), String::new());
        for nth in 0..self.rng.u32(1..4) {
            let name = format!("p{nth}");
            params += &match self.rng.u32(..4) {
                0 => ", _: (Loud, Loud)".to_owned(),
                1 => format!(", ({name}, _): (Loud, Loud)"),
                _ => format!(", {name}: (Loud, Loud)"),
            };
            self.variables.extend(params.contains(&name).then_some((Kind::Permit, name, 2)));
            arguments += &format!("(Loud({nth}0), Loud({nth}1)), ");
        }
        self.nest("trait Store {", |this| {
            this.nest(&format!("async fn save(&self{params}) -> Option<()> {{"), |this| {
                (0..this.rng.u32(..4)).for_each(|_| if this.rng.u32(..3) > 0 { this.touch() } else { this.give_up() });
                this.line("pause(#).await;");
                this.line("Some(())");
            });
        });
        self.line("impl Store for () {}");
        self.line(&format!("fn save<S: Store + Sync>(store: &S) {{ run(store.save({arguments})) }}"));
        self.line("pub fn start() { save(&()) }");
    }

    fn statement(&mut self) {
        match self.rng.u32(..22) {
            0..=2 => self.line("step(#);"),
            3..=5 => self.permit(),
            6 => self.guard(),
            7..=8 => self.number(),
            9..=12 => self.touch(),
            13..=14 => self.give_up(),
            15 => self.suspension(),
            16 => self.line("fallible(#)?; // may leave"),
            17 => self.declare(Kind::Rc, "r", "Rc::new(#)"),
            _ if self.depth > 2 => self.line("step(#);"),
            18..=19 => self.nest("if flag(#) {", |this| {
                (0..this.rng.u32(..3)).for_each(|_| this.statement());
                let exits = if this.in_loop.is_some() {
                    &["return None;", "break;", "continue;"][..]
                } else {
                    &["return None;"]
                };
                if let Some(exit) = exits.get(this.rng.usize(..=exits.len())) {
                    this.line(exit);
                }
            }),
            _ => {
                let outer = self.in_loop.replace(self.depth + 1);
                self.nest("for _ in 0..2 {", |this| (0..this.rng.u32(1..5)).for_each(|_| this.statement()));
                self.in_loop = outer;
            }
        }
    }

    fn suspension(&mut self) {
        let value = self.value();
        let line = match self.rng.u32(..10) {
            0 => format!("eager({value}).await;"),
            1 => format!("both(step(#), {value}).await;"),
            2 => format!("both({value}, step(#)).await;"),
            3 => format!("if flag(#) {{ pause({value}).await; }}"),
            4 => format!("match {value} {{ 0 => pause(#).await, n => {{ step(n); pause(n).await }} }}"),
            _ => format!("pause({value}).await;"),
        };
        self.line(&line);
    }

    fn value(&mut self) -> String {
        match (self.rng.u32(..8), self.any(|it| it.0 != Kind::Permit)) {
            (0, _) => format!("*{}", self.lock()),
            (1..=4, Some((Kind::Number, name, _))) => name,
            (1..=4, Some((_, name, _))) => format!("*{name}"),
            _ => "#".to_owned(),
        }
    }

    fn touch(&mut self) {
        let line = match self.any(|_| true) {
            Some((Kind::Guard, name, _)) => format!("*{name} += #; // counted"),
            Some((Kind::Number, name, _)) if self.rng.bool() => format!("{name} += 1;"),
            Some((Kind::Number, name, _)) => format!("step({name});"),
            Some((_, name, _)) => format!("look(&{name}, #);"),
            None => "step(#);".to_owned(),
        };
        self.line(&line);
    }

    /// Moves a variable away, perhaps on one branch only.
    fn give_up(&mut self) {
        let floor = self.in_loop.unwrap_or(0);
        let Some(chosen) = self.any(|it| it.0 != Kind::Number && it.2 >= floor) else { return };
        let function = if chosen.0 == Kind::Permit && self.rng.bool() { "consume" } else { "drop" };
        self.line(&format!("{function}({});", chosen.1));
        self.variables.retain(|it| *it != chosen);
    }

    fn guard(&mut self) {
        let lock = self.lock();
        self.declare(Kind::Guard, "mut g", &lock);
        if self.rng.u32(..4) > 0 {
            self.line(&format!("*{} += 1;", self.variables[self.variables.len() - 1].1));
        }
    }

    fn permit(&mut self) {
        let value = PERMITS[self.rng.usize(..PERMITS.len())];
        self.declare(Kind::Permit, "p", value);
    }

    fn number(&mut self) {
        let value = if self.locks == 0 { "step(#)".to_owned() } else { self.value() };
        self.declare(Kind::Number, "mut n", &value);
    }

    /// Each place has a lock of its own, so no program waits for itself.
    fn lock(&mut self) -> String {
        self.locks += 1;
        format!("lock({})", self.locks)
    }

    fn declare(&mut self, kind: Kind, pattern: &str, value: &str) {
        let pattern = format!("{pattern}{}", self.numbers + 100);
        self.line(&format!("let {pattern} = {value};"));
        self.variables.push((kind, pattern.trim_start_matches("mut ").to_owned(), self.depth));
    }

    fn any(&mut self, is_fit: impl Fn(&(Kind, String, usize)) -> bool) -> Option<(Kind, String, usize)> {
        self.rng.choice(Vec::from_iter(self.variables.iter().filter(|it| is_fit(it)))).cloned()
    }

    fn nest(&mut self, head: &str, inside: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.variables.retain(|it| it.2 <= self.depth);
        self.line("}");
    }

    /// Each `#` becomes the line's number.
    fn line(&mut self, text: &str) {
        self.numbers += 1;
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), text.replace('#', &format!("{}u32", self.numbers)));
    }
}
