//! Runs the command line, under a cap on memory and time.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{Folder, eventually, inspect};

const MOST_MEMORY: u64 = 1 << 30;
/// Of CPU time, which a busy machine does not stretch.
const MOST_MILLISECONDS: u64 = 30_000;

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Finished {
        Finished::running(self.command().args(arguments).args(["--embedded-std", "--quiet"]))
    }

    /// Runs a command that must be able to run.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--format=json"]].concat()).json()
    }

    /// What `check` reports, each as `line: severity[code]`.
    #[track_caller]
    pub fn reported(&self, arguments: &[&str]) -> Vec<String> {
        let report = self.json(&[&["check"], arguments].concat());
        let brief = |it: &Value| {
            format!("{}: {}[{}]", it["line"], it["severity"].as_str().unwrap(), it["code"].as_str().unwrap_or_default())
        };
        report["diagnostics"].as_array().unwrap().iter().map(brief).collect()
    }

    /// Each as `owner = hidden type`.
    #[track_caller]
    pub fn reveal(&self, arguments: &[&str]) -> Vec<String> {
        self.run(&[&["reveal", "--format=json"], arguments].concat()).hidden_types()
    }
}

impl Finished {
    #[track_caller]
    pub fn running(command: &mut Command) -> Finished {
        let files = [(); 2].map(|()| tempfile::tempfile().unwrap());
        command.stdin(Stdio::null()).stdout(files[0].try_clone().unwrap()).stderr(files[1].try_clone().unwrap());
        let mut child = command.spawn().unwrap();
        let status = eventually("the command to end", || {
            let used = inspect(child.id(), |process| (process.memory(), process.accumulated_cpu_time()));
            if let Some((bytes, time)) = used.filter(|&(bytes, time)| bytes > MOST_MEMORY || time > MOST_MILLISECONDS) {
                child.kill().unwrap();
                panic!("{command:?} passed its cap, with {} MiB and {time} ms", bytes >> 20);
            }
            child.try_wait().unwrap()
        });
        let [stdout, stderr] = files.map(|mut file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        assert!(status.code().is_some() && !stderr.contains("panicked at"), "{command:?} crashed:\n{stderr}");
        Finished { status: status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status < 2, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn hidden_types(&self) -> Vec<String> {
        let describe = |opaque: &Value| {
            format!("{} = {}", opaque["owner"].as_str().unwrap(), opaque["hidden"].as_str().unwrap_or("unknown"))
        };
        self.json()["opaques"].as_array().unwrap().iter().map(describe).collect()
    }
}
