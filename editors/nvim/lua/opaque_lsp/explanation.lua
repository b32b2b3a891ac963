-- Asks for an explanation, and shows it.

local outline = require("opaque_lsp.outline")
local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")
local window = require("opaque_lsp.window")

local M = {}

---@param client vim.lsp.Client
---@param place lsp.TextDocumentPositionParams
function M.open(client, place)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request(protocol.EXPLAIN_REQUEST, place, function(failure, explanation)
    if failure then
      server.notify(failure.message, vim.log.levels.ERROR)
    elseif protocol.optional(explanation) then
      window.show("explanation", outline.of(explanation), client.offset_encoding)
    else
      server.notify("nothing to explain here: put the cursor on an `impl Trait`, an `async`, or a problem")
    end
  end)
end

---@param command lsp.Command
---@param context lsp.HandlerContext
function M.open_for_action(command, context)
  M.open(window.subject_of(command, context))
end

return M
