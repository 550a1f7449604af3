# 她认识你之前的回忆。
# - when: 八岁那年
#   text: 我在庙会上走丢了，玩得特别开心。
#   emotions: {joy: 8, fear: 4}
