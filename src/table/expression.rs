//! The expressions in tables. Each is checked when its table is loaded.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::Environment;
use minijinja::value::Serde;
use once_cell::sync::{Lazy, OnceCell};
use serde::Deserialize;
use smallvec::SmallVec;

use super::engine::{EvalError, expression_environment};
use super::jail::{self, JailTask};
use crate::base::value::{Map, Value};

static ENVIRONMENT: Lazy<Environment<'static>> = Lazy::new(expression_environment);

/// How many results a condition remembers. Most specs give a condition the same values, so a few are enough.
const CACHED_RESULTS: usize = 12;

/// A minijinja expression, such as the `when` of a route.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Expression {
    /// The expression as it is written.
    pub text: String,
    /// The names of the variables and functions that it reads.
    pub variables: Vec<String>,
    /// The compiled form takes 10 KiB, and most expressions never run, so it is kept only from the first run on.
    compiled: OnceCell<minijinja::Expression<'static, 'static>>,
    /// Whether it runs in the jail, because it may be a project's and could build a huge value.
    is_jailed: bool,
    /// The first results that it gave as a condition.
    cache: Box<[OnceCell<Box<CachedResult>>; CACHED_RESULTS]>,
}

/// Whether a condition held for one combination of values.
#[derive(Debug)]
struct CachedResult {
    /// The `id` of the prepared values.
    prepared_id: usize,
    /// The values of the other variables, in the order of `Expression::variables`.
    inputs: Vec<Option<Value>>,
    holds: bool,
}

impl TryFrom<String> for Expression {
    type Error = minijinja::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let compiled = ENVIRONMENT.compile_expression_owned(text.clone())?;
        // minijinja overlooks the variables of whatever is sliced.
        let variables = match with_slices_as_lookups(&text) {
            Some(unsliced) => ENVIRONMENT.compile_expression_owned(unsliced)?.undeclared_variables(false),
            None => compiled.undeclared_variables(false),
        };
        let variables = variables.into_iter().collect();
        let is_jailed = can_multiply(&text);
        Ok(Self { text, variables, compiled: OnceCell::new(), is_jailed, cache: Box::default() })
    }
}

impl Expression {
    /// Lets the expression run in this process, whatever its text is. It must be one of hostmap's own.
    pub(crate) fn trust(&mut self) {
        self.is_jailed = false;
    }

    /// Makes the expression run in the jail, whatever its text is.
    pub(super) fn confine(&mut self) {
        self.is_jailed = true;
    }

    /// Returns whether the expression is true. `value_of` gives the value of a variable.
    pub(crate) fn holds<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> Result<bool, EvalError> {
        self.holds_with(&PreparedValues::default(), value_of)
    }

    /// Returns whether the expression is true, and reuses the values that `prepared` has converted.
    ///
    /// For a name that is in `prepared`, `value_of` must always give the same value.
    pub(crate) fn holds_with<'a>(
        &self,
        prepared: &PreparedValues,
        value_of: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<bool, EvalError> {
        // Many conditions are just `name` or `not name`, which need no engine.
        if let [name] = self.variables.as_slice() {
            match self.text.strip_suffix(name.as_str()) {
                Some("") => return Ok(value_of(name).is_some_and(is_truthy)),
                Some("not ") => return Ok(!value_of(name).is_some_and(is_truthy)),
                _ => {}
            }
        }
        let varying = self.variables.iter().filter(|name| prepared.cell(name).is_none());
        let inputs: SmallVec<[Option<&Value>; 4]> = varying.map(|name| value_of(name)).collect();
        if let Some(holds) = self.cached_result(prepared, &inputs) {
            return Ok(holds);
        }
        let holds = self.evaluate(prepared, value_of)?.is_true();
        self.cache_result(prepared, &inputs, holds);
        Ok(holds)
    }

    /// Returns the value of the expression, with `null` for one that is undefined.
    pub(crate) fn value<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> Result<Value, EvalError> {
        let value = self.evaluate(&PreparedValues::default(), value_of)?;
        Ok(serde_json::to_value(value).unwrap_or_default())
    }

    fn cached_result(&self, prepared: &PreparedValues, inputs: &[Option<&Value>]) -> Option<bool> {
        for cached in self.cache.iter().map_while(OnceCell::get) {
            if cached.prepared_id == prepared.id
                && cached.inputs.iter().map(Option::as_ref).eq(inputs.iter().copied())
            {
                return Some(cached.holds);
            }
        }
        None
    }

    fn cache_result(&self, prepared: &PreparedValues, inputs: &[Option<&Value>], holds: bool) {
        let Some(free_cell) = self.cache.iter().find(|cell| cell.get().is_none()) else { return };
        if inputs.iter().flatten().any(|value| has_key_order(value)) {
            return;
        }
        let inputs = inputs.iter().map(|value| value.cloned()).collect();
        // Another thread may have taken the cell, and then this result is simply not cached.
        let _ = free_cell.set(Box::new(CachedResult { prepared_id: prepared.id, inputs, holds }));
    }

    /// Evaluates the expression, and looks up only the variables that it names.
    fn evaluate<'a>(
        &self,
        prepared: &PreparedValues,
        value_of: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<minijinja::Value, EvalError> {
        let defined = self.variables.iter().filter_map(|name| Some((name.as_str(), value_of(name)?)));
        if self.is_jailed {
            let values: Map = defined.map(|(name, value)| (name.to_owned(), value.clone())).collect();
            let json = jail::run(&JailTask::Expression(self.text.clone()), &values)?;
            let result: Value = serde_json::from_str(&json).unwrap_or_default();
            return Ok(Serde(result).into());
        }
        let variables = defined.map(|(name, value)| (name, prepared.convert(name, value)));
        let compiled =
            self.compiled.get_or_try_init(|| ENVIRONMENT.compile_expression_owned(self.text.clone()))?;
        Ok(compiled.eval(minijinja::Value::from_pairs(variables))?)
    }
}

/// Returns an expression that reads the same variables and has no slice: `x[a:]` becomes `x[a][0]`. Returns `None`
/// if there is no slice.
fn with_slices_as_lookups(text: &str) -> Option<String> {
    let mut result = String::with_capacity(text.len());
    let mut open_brackets = Vec::new();
    let (mut open_quote, mut is_escaped, mut has_slice) = (None, false, false);
    for character in text.chars() {
        let is_slice_colon = open_quote.is_none() && character == ':' && open_brackets.last() == Some(&'[');
        if (is_slice_colon || character == ']') && result.trim_end().ends_with('[') {
            result.push('0');
        }
        if is_slice_colon {
            has_slice = true;
            result.push_str("][");
            continue;
        }
        result.push(character);
        match (open_quote, character) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(quote), _) if quote == character => open_quote = None,
            (None, '\'' | '"') => open_quote = Some(character),
            (None, '(' | '[' | '{') => open_brackets.push(character),
            (None, ')' | ']' | '}') => open_brackets.truncate(open_brackets.len().saturating_sub(1)),
            _ => {}
        }
    }
    has_slice.then_some(result)
}

/// Returns whether an expression could make a value many times larger than those that it is given.
///
/// An expression has no loop, so only a few operators and filters can do that.
fn can_multiply(text: &str) -> bool {
    const FILTERS: [&str; 9] =
        ["replace", "indent", "format", "batch", "slice", "pprint", "tojson", "as_keys", "rename_keys"];
    let code = without_string_literals(text);
    let joins = text.matches("join").count() + usize::from(code.contains("range"));
    if code.contains(['*', '%']) || joins > 1 {
        return true;
    }
    // The filter `map` takes the name of another filter as a string.
    let names_filters = code.contains("map");
    FILTERS.iter().any(|filter| code.contains(filter) || (names_filters && text.contains(filter)))
}

/// Returns an expression without the contents of its strings.
///
/// An expression with an escaped quote is returned whole, because this would not know where a string ends.
fn without_string_literals(text: &str) -> Cow<'_, str> {
    if text.contains("\\'") || text.contains("\\\"") {
        return text.into();
    }
    let mut code = String::new();
    let mut open_quote = None;
    for character in text.chars() {
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '\'' | '"') {
            open_quote = Some(character);
        }
        if open_quote.is_none() {
            code.push(character);
        }
    }
    code.into()
}

/// Returns whether minijinja counts a value as true.
pub(crate) fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(map) => !map.is_empty(),
    }
}

/// Returns whether an expression could tell a value from an equal one by the order of some keys.
fn has_key_order(value: &Value) -> bool {
    match value {
        Value::Object(map) => map.len() > 1 || map.values().any(has_key_order),
        Value::Array(items) => items.iter().any(has_key_order),
        _ => false,
    }
}

/// The maps and lists that many evaluations read. Each is converted for minijinja once, on first use.
#[derive(Default)]
pub(crate) struct PreparedValues {
    /// Tells one set of values from another in an expression's cache.
    id: usize,
    values: Vec<(String, OnceCell<minijinja::Value>)>,
}

impl PreparedValues {
    /// Makes room for each map and list among `values`.
    pub(crate) fn new(values: &Map) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(1);
        let large = values.iter().filter(|(_, value)| value.is_object() || value.is_array());
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            values: large.map(|(name, _)| (name.clone(), OnceCell::new())).collect(),
        }
    }

    fn cell(&self, name: &str) -> Option<&OnceCell<minijinja::Value>> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, cell)| cell)
    }

    fn convert(&self, name: &str, value: &Value) -> minijinja::Value {
        match self.cell(name) {
            Some(cell) => cell.get_or_init(|| Serde(value).into()).clone(),
            None => Serde(value).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn short_cuts_agree_with_the_engine() {
        let scalars = json!([null, true, false, 0, 0.0, 1, 1.5, "", "a"]);
        let collections = json!([[], [0], {}, { "a": 1, "b": 2 }, { "b": 2, "a": 1 }]);
        let samples = scalars.as_array().unwrap().iter().chain(collections.as_array().unwrap());
        let mut contexts: Vec<Value> = samples.map(|value| json!({ "v": value })).collect();
        contexts.push(json!({}));

        for text in ["v", "not v", "v or w", "v == 1", "v is mapping and v | first == 'a'"] {
            let expression = Expression::try_from(text.to_owned()).unwrap();
            for context in contexts.iter().rev().chain(&contexts) {
                let expected =
                    expression.evaluate(&PreparedValues::default(), |name| context.get(name)).unwrap();
                let actual = expression.holds(|name| context.get(name)).unwrap();
                assert_eq!(actual, expected.is_true(), "{text} with {context}");
            }
        }
    }
}
