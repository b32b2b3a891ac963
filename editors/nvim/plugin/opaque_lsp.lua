if vim.fn.has("nvim-0.11") == 0 then
  return
end

vim.api.nvim_set_hl(0, "OpaqueLspCode", { link = "Identifier", default = true })
vim.api.nvim_set_hl(0, "OpaqueLspDecisive", { link = "CursorLine", default = true })

vim.api.nvim_create_user_command("OpaqueLsp", function(call)
  require("opaque_lsp.commands").run(unpack(call.fargs))
end, {
  nargs = "+",
  desc = "Explain, show a future, list skipped bodies, verify, switch solver or reload",
  complete = function(prefix, command_line)
    return require("opaque_lsp.commands").complete(prefix, command_line)
  end,
})

-- Not in `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd({ "LspAttach", "LspNotify", "LspDetach" }, {
  group = vim.api.nvim_create_augroup("opaque_lsp", {}),
  desc = "Keep opaque-lsp's lenses fresh",
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= "opaque_lsp" then
      return
    end
    local lenses = require("opaque_lsp.lenses")
    if event.event == "LspDetach" then
      lenses.clear(event.buf)
    elseif event.event == "LspAttach" then
      lenses.refresh(client, event.buf)
    elseif event.data.method == "textDocument/didChange" or event.data.method == "textDocument/didOpen" then
      -- The event's own buffer is the current one, which need not be the one that changed.
      local buffer = vim.uri_to_bufnr(event.data.params.textDocument.uri)
      if client.attached_buffers[buffer] then
        lenses.refresh(client, buffer)
      end
    end
  end,
})
