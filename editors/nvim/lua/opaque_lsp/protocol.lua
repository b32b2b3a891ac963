-- The server's extensions to LSP, as docs/protocol.md gives them.

---@alias opaque_lsp.Solver "old"|"next"
---@alias opaque_lsp.Outcome "holds"|"ambiguous"|"fails"

---@class opaque_lsp.Status
---@field state "loading"|"ready"
---@field health "ok"|"warning"|"error"
---@field solver? opaque_lsp.Solver
---@field message? string
---@field coverage? { checked: integer, skipped: integer }
---@field skippedBodies? { location: lsp.Location, reason: string }[]

---@class opaque_lsp.Explanation
---@field summary string
---@field location lsp.Location
---@field proofs opaque_lsp.Proof[]

---@class opaque_lsp.Proof
---@field solver opaque_lsp.Solver
---@field outcome opaque_lsp.Outcome
---@field verdict string
---@field steps opaque_lsp.Step[]

---@class opaque_lsp.Step
---@field kind "goal"|"candidate"|"note"
---@field text string
---@field outcome opaque_lsp.Outcome
---@field location? lsp.Location
---@field decisive boolean
---@field noise boolean
---@field children opaque_lsp.Step[]

---@class opaque_lsp.Entry
---@field text string
---@field location? lsp.Location
---@field bytes? integer

---@class opaque_lsp.Part: opaque_lsp.Entry
---@field type? string
---@field remarks string[]
---@field nodes integer[]

---@class opaque_lsp.State: opaque_lsp.Entry
---@field parts opaque_lsp.Part[]

---@class opaque_lsp.Future: opaque_lsp.Entry
---@field unknown? string
---@field depth integer
---@field local boolean
---@field states opaque_lsp.State[]

---@class opaque_lsp.FutureTree
---@field roots integer[] Indices of `nodes`, from 0.
---@field nodes opaque_lsp.Future[]

local M = {
  SECTION = "opaque-lsp",
  SHOW_LOCATIONS = "opaque-lsp.showLocations",
  EXPLAIN = "opaque-lsp.explain",
  SHOW_FUTURE = "opaque-lsp.showFuture",
  VERIFY = "opaque-lsp.verify",
  RELOAD = "opaque-lsp.reload",
  EXPLAIN_REQUEST = "opaque-lsp/explain",
  FUTURE_REQUEST = "opaque-lsp/future",
  TRUST_REQUEST = "opaque-lsp/trust",
  STATUS_NOTIFICATION = "opaque-lsp/status",
}

--- Neovim 0.11 reads a null field as nil, and 0.12 as `vim.NIL`.
---@generic T
---@param field T?
---@return T?
function M.optional(field)
  return field ~= vim.NIL and field or nil
end

return M
