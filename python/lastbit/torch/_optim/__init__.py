"""The optimisers of torch.optim, which are Python above the dispatcher."""
