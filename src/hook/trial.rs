//! Makes up the input that a host would send for a call, so that a hook can be tried without the host.

use std::path::Path;

use serde_json::json;

use crate::base::value::{self, Map, Value};
use crate::launch::fill;
use crate::model::portable::PORTABLE;
use crate::model::protocol::HookMoment;
use crate::table::{Dialect, DialectTool};

/// A call of a tool, with the name and the input that one dialect gives it.
#[derive(Clone)]
pub(crate) struct SampleCall {
    pub tool: String,
    pub arguments: Value,
}

impl SampleCall {
    /// Returns this portable call as a host would make it, or `None` if it has no such tool.
    pub(crate) fn in_dialect(&self, dialect: &Dialect) -> Option<Self> {
        if dialect.portable {
            return Some(self.clone());
        }
        let (name, tool) =
            dialect.tools.iter().find(|(_, tool)| tool.portable_names().contains(&self.tool))?;
        Some(Self { tool: name.clone(), arguments: self.native_arguments(tool) })
    }

    fn native_arguments(&self, tool: &DialectTool) -> Value {
        if let Some(key) = tool.patch.as_ref().filter(|_| tool.keys.is_empty()) {
            let path = self.arguments["file_path"].as_str().unwrap_or_default();
            let change = if self.tool == PORTABLE.edit_tool {
                format!("Update File: {path}\n@@\n-old\n+new")
            } else {
                format!("Add File: {path}\n+new")
            };
            return json!({ key: format!("*** Begin Patch\n*** {change}\n*** End Patch\n") });
        }
        let mut native = Map::new();
        for (key, argument) in self.arguments.as_object().into_iter().flatten() {
            let renamed = value::strings(tool.keys.get(key)).into_iter().next();
            native.insert(renamed.unwrap_or_else(|| key.clone()), argument.clone());
        }
        match &tool.each {
            Some(list) if native.len() == 1 => json!({ list: Vec::from_iter(native.into_values()) }),
            Some(list) => json!({ list: [native] }),
            None => native.into(),
        }
    }
}

/// Returns what a host would send on a native event, about a call in its own dialect if there is one.
pub(crate) fn sample_input(
    dialect: &Dialect,
    (moment, native_event): (Option<HookMoment>, &str),
    call: Option<&SampleCall>,
    root: &Path,
) -> Map {
    let values = fill::values([
        ("event", native_event.into()),
        ("cwd", root.to_string_lossy().into()),
        ("tool", call.map(|call| call.tool.as_str()).into()),
        ("input", call.map(|call| call.arguments.clone()).into()),
        ("result", (moment == Some(HookMoment::AfterTool)).then_some("Done").into()),
        ("prompt", (moment == Some(HookMoment::PromptSubmit)).then_some("Hello").into()),
        ("source", (moment == Some(HookMoment::SessionStart)).then_some("startup").into()),
        ("active", (moment == Some(HookMoment::Stop)).then_some(false).into()),
    ]);
    fill::map(dialect.sample.as_ref().unwrap_or(&PORTABLE.protocol.sample), &values)
}
