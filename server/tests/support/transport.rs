//! The server's process, and the frames to and from it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::{PATIENCE, eventually};

pub struct Server {
    pub process: Child,
    incoming: Receiver<Value>,
    log: NamedTempFile,
}

impl Server {
    pub fn start(command: &mut Command) -> Server {
        let log = NamedTempFile::new().unwrap();
        command.arg("--stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut process = command.spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || std::iter::from_fn(|| read_frame(&mut output)).try_for_each(|it| sender.send(it)));
        Server { process, incoming, log }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn receive(&self) -> Result<Value, mpsc::RecvTimeoutError> {
        self.incoming.recv_timeout(PATIENCE)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("the server to end", || self.process.try_wait().unwrap()).code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read_frame(output: &mut impl BufRead) -> Option<Value> {
    let header = output.lines().next()?.ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap() + "\r\n".len()];
    Read::read_exact(output, &mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}
