//! A process's memory and CPU time, from Linux's `/proc`.

use std::time::Duration;

use anyhow::{Context, Result};

/// The unit of CPU time in `/proc`, which Linux fixes for all programs.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Process(pub u32);

impl Process {
    /// Resident memory, in MiB.
    pub fn memory(self) -> Result<f64> {
        self.mebibytes("VmRSS:")
    }

    pub fn peak_memory(self) -> Result<f64> {
        self.mebibytes("VmHWM:")
    }

    pub fn cpu_percent_over(self, period: Duration) -> Result<f64> {
        let before = self.cpu_time()?;
        std::thread::sleep(period);
        Ok((self.cpu_time()? - before).div_duration_f64(period) * 100.0)
    }

    /// Waits for background work to end, for two minutes at most: a server that never rests shows in its idle CPU.
    pub fn wait_until_quiet(self) -> Result<()> {
        for _ in 0..60 {
            if self.cpu_percent_over(Duration::from_secs(2))? <= 1.0 {
                break;
            }
        }
        Ok(())
    }

    fn cpu_time(self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let (_, after_name) = stat.rsplit_once(')').context("no name in /proc/PID/stat")?;
        let user_and_system = after_name.split_whitespace().skip(11).take(2);
        Ok(TICK * user_and_system.map(str::parse::<u32>).sum::<Result<u32, _>>()?)
    }

    fn mebibytes(self, field: &str) -> Result<f64> {
        let status = self.read("status")?;
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        Ok(value.with_context(|| format!("no {field} in /proc/PID/status"))?.parse::<f64>()? / 1024.0)
    }

    fn read(self, name: &str) -> Result<String> {
        let path = format!("/proc/{}/{name}", self.0);
        std::fs::read_to_string(&path).with_context(|| format!("could not read {path}"))
    }
}
