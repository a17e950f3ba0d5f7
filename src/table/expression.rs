//! Expressions and regular expressions in tables, each compiled once.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use once_cell::sync::{Lazy, OnceCell};
use serde::Deserialize;

use crate::value::Value;

/// Far more steps than any real expression or template takes.
const FUEL: u64 = 200_000;

/// It has no access to files or to the process's environment, and it cannot run for ever.
pub fn sandbox() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(64);
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.add_test("matching", |text: Option<String>, pattern: &str| {
        let invalid = |error: regex::Error| {
            minijinja::Error::new(minijinja::ErrorKind::InvalidOperation, error.to_string())
        };
        text.map_or(Ok(false), |text| is_match(pattern, &text).map_err(invalid))
    });
    environment
}

/// Matches against a pattern that is only known at run time, compiling it on first use.
fn is_match(pattern: &str, text: &str) -> Result<bool, regex::Error> {
    thread_local! {
        static COMPILED: std::cell::RefCell<std::collections::HashMap<String, regex::Regex>> = Default::default();
    }
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.to_owned(), regex::Regex::new(pattern)?);
        }
        Ok(compiled.get(pattern).is_some_and(|regex| regex.is_match(text)))
    })
}

static SANDBOX: Lazy<Environment<'static>> = Lazy::new(sandbox);

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression {
    pub text: String,
    pub variables: Vec<String>,
    compiled: minijinja::Expression<'static, 'static>,
}

impl TryFrom<String> for Expression {
    type Error = minijinja::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let compiled = SANDBOX.compile_expression_owned(text.clone())?;
        Ok(Self { variables: compiled.undeclared_variables(false).into_iter().collect(), text, compiled })
    }
}

impl Expression {
    pub fn holds<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> Result<bool, minijinja::Error> {
        self.evaluate(value_of).map(|value| value.is_true())
    }

    /// What is undefined is `null`.
    pub fn value<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> Result<Value, minijinja::Error> {
        self.evaluate(value_of).map(|value| serde_json::to_value(value).unwrap_or_default())
    }

    /// Only the variables that the expression names are looked up.
    fn evaluate<'a>(
        &self,
        value_of: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<minijinja::Value, minijinja::Error> {
        let variables = self
            .variables
            .iter()
            .filter_map(|name| Some((name.as_str(), minijinja::Value::from(Serde(value_of(name)?)))));
        self.compiled.eval(minijinja::Value::from_pairs(variables))
    }
}

/// Its syntax is checked when the table loads. Most runs never need it compiled.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Regex {
    text: String,
    compiled: OnceCell<Option<regex::Regex>>,
}

impl TryFrom<String> for Regex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        regex_syntax::parse(&text)
            .map_err(|error| error.to_string().lines().last().unwrap_or_default().to_owned())?;
        Ok(Self { text, compiled: OnceCell::new() })
    }
}

impl Regex {
    pub fn get(&self) -> Option<&regex::Regex> {
        self.compiled.get_or_init(|| regex::Regex::new(&self.text).ok()).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.get().is_some_and(|regex| regex.is_match(text))
    }
}
