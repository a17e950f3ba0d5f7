//! The flags that `verify` and `table verify` share.

use std::time::Duration;

use crate::ops::verify::RunLimits;

#[derive(clap::Args)]
pub(crate) struct LimitFlags {
    /// Stop a run of a host after this long
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// Start no host unless the network can be cut off
    #[arg(long)]
    offline: bool,
}

impl LimitFlags {
    pub(crate) fn to_limits(&self) -> RunLimits {
        RunLimits { timeout: self.timeout, offline: self.offline }
    }
}
