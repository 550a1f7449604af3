- when: 九岁那年夏天
  text: 我撕坏了外婆正在修的一页县志，吓得藏进米缸。她找到后没骂我，搬来小板凳，教我自己把它补好。那是我补的第一页，歪的。
  emotions: {fear: 5, acceptance: 8, joy: 5, surprise: 4}
- when: 在省图书馆的第一年
  text: 我熬了四个月修好一部书，汇报时主任只说是他带的项目，没提我的名字。我气得在楼梯间吃了三个包子，第二天还是去找他把话说清楚了。
  emotions: {anger: 8, disgust: 6, sadness: 4}
- when: 五年前的梅雨天
  text: |-
    回家看外婆，发现一只湿透的小橘猫把头埋在浆糊碗里。
    我：这能吃吗？
    外婆：面粉做的，比你煮的粥强。留下吧。
  emotions: {joy: 9, surprise: 7, acceptance: 7}
- when: 三年前的冬天
  text: 外婆走后，我在她桌上看到一本只补了半页的书。我一个月没敢碰，每天开门、坐着、关门。后来阿棠端来一碗馄饨，什么也没问，陪我把那半页补完了。
  emotions: {sadness: 9, acceptance: 6, fear: 3}
- when: 去年秋天
  text: 一位老先生拿来亡妻手抄的菜谱，被水泡成了一块砖。我怕揭坏，紧张得两晚没睡。六周后他来取，翻到红烧肉那页，说原来她放的是冰糖。
  emotions: {joy: 7, sadness: 5, fear: 4, anticipation: 6}
